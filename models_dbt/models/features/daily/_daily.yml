models:
  - name: features_daily
    description: >
      One row per ticker and trading day from the 50th bar of each series on. No value changes when the ticker's prices or volumes
      are multiplied by a constant. Values have single precision, and are NULL where an input is absent. Columns from features/*.sql follow.
    columns:
      - { name: ticker, description: "The symbol." }
      - { name: feature_date, description: "The day at whose close every value was public." }
      - { name: bar_range, description: "(high - low) / close." }
      - { name: open_to_close, description: "ln(close / open)." }
      - { name: close_in_range, description: "(close - low) / (high - low); 0.5 on a day with no range." }
      - { name: close_over_sma_20, description: "The close over its 20-day mean, less 1." }
      - { name: close_over_sma_50, description: "The close over its 50-day mean, less 1." }
      - { name: close_over_ema_12, description: "The close over its EMA of span 12, less 1." }
      - { name: close_over_ema_26, description: "The close over its EMA of span 26, less 1." }
      - { name: macd, description: "EMA 12 less EMA 26, over the close." }
      - { name: macd_signal, description: "The EMA of span 9 of that difference, over the close." }
      - { name: macd_histogram, description: "macd less macd_signal." }
      - { name: rsi_14, description: "Relative strength from plain 14-day means of gains and losses, 0 to 100; 50 for flat prices." }
      - { name: bollinger_position, description: "The close's place between the Bollinger(20, 2) bands, 0 at the lower and 1 at the upper; 0.5 for flat prices." }
      - { name: bollinger_width, description: "The distance between those bands over the 20-day mean." }
      - { name: atr_14, description: "The plain 14-day mean of the true range, over the close." }
      - { name: volatility_20, description: "The standard deviation of the last 20 log returns." }
      - { name: log_return, description: "ln(close / the close before)." }
      - { name: return_1, description: "The simple return over 1 day." }
      - { name: return_5, description: "The simple return over 5 days." }
      - { name: return_10, description: "The simple return over 10 days." }
      - { name: return_21, description: "The simple return over 21 days." }
      - { name: obv_change, description: "The change in on-balance volume over the 20-day mean volume; 0 if that mean is 0." }
      - { name: volume_ratio, description: "Volume over its 20-day mean; 1 if that mean is 0." }
      - { name: log_volume_change, description: "The change in ln(volume); 0 if either day's volume is 0." }
      - { name: day_of_week, description: "0 for Monday to 4 for Friday." }
      - { name: sp500_return_1, description: "The S&P 500's simple return over 1 day, as public at this close." }
      - { name: sp500_return_5, description: "The same over 5 days." }
      - { name: sp500_correlation_20, description: "The 20-day correlation of the close with the S&P 500's level; 0 for flat prices." }
      - { name: vix, description: "The newest VIX close that was public. For a US stock that is yesterday's." }
      - { name: vix_change, description: "Its change from the row before, in points." }
      - { name: yield_10y, description: "The newest 10-year Treasury yield that was public, in percent." }
      - { name: yield_10y_change, description: "Its change from the row before, in points." }
