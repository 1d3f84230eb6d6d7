models:
  - name: decomposition_indicators
    description: >
      One row per ticker and trading day: the decomposition study's 15 indicators in their own units. A value is NULL
      until its window is full, and where an input is absent. No model sees these levels.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, date] } }
    columns:
      - { name: ticker, description: "The symbol." }
      - { name: date, description: "The trading day." }
      - { name: open, description: "The adjusted open." }
      - { name: high, description: "The adjusted high." }
      - { name: low, description: "The adjusted low." }
      - { name: ma_5, description: "The 5-day mean of the close." }
      - { name: ma_10, description: "The 10-day mean of the close." }
      - { name: ema_20, description: "The EMA of span 20, started at the first close." }
      - { name: bollinger_upper, description: "The 20-day mean plus two population standard deviations." }
      - { name: bollinger_lower, description: "The 20-day mean less two." }
      - { name: wvad, description: "Williams variable A/D: the 24-day sum of volume x (close - open) / (high - low)." }
      - { name: ad_line, description: "Chaikin A/D line: the running sum of volume x (2 close - high - low) / (high - low)." }
      - { name: chaikin_oscillator, description: "That line's EMA of span 3 less its EMA of span 10." }
      - { name: obv, description: "On-balance volume: the running sum of volume, signed by the day's move." }
      - { name: tsf, description: "Time series forecast: the least-squares line through 14 closes, a day ahead." }
      - { name: cci, description: "The 14-day commodity channel index; 0 for flat prices." }
      - { name: macd, description: "EMA 12 less EMA 26." }

  - name: features_decomposition
    description: >
      One row per ticker and trading day: the 15 indicators as the decomposition study sees them. No value changes when
      the ticker's prices or volumes are multiplied by a constant.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, feature_date] } }
    columns:
      - { name: ticker, description: "The symbol." }
      - { name: feature_date, description: "The day at whose close every value was public." }
      - { name: open, description: "The open over the close, less 1." }
      - { name: high, description: "The high over the close, less 1." }
      - { name: low, description: "The low over the close, less 1." }
      - { name: ma_5, description: "The 5-day mean over the close, less 1." }
      - { name: ma_10, description: "The 10-day mean over the close, less 1." }
      - { name: ema_20, description: "The EMA of span 20 over the close, less 1." }
      - { name: bollinger_upper, description: "The upper Bollinger band over the close, less 1." }
      - { name: bollinger_lower, description: "The lower Bollinger band over the close, less 1." }
      - { name: wvad, description: "Williams variable A/D over the 20-day mean volume." }
      - { name: ad_line, description: "The day's change in the Chaikin A/D line over the 20-day mean volume." }
      - { name: chaikin_oscillator, description: "The Chaikin oscillator over the 20-day mean volume." }
      - { name: obv, description: "The day's change in on-balance volume over the 20-day mean volume." }
      - { name: tsf, description: "The time series forecast over the close, less 1." }
      - { name: cci, description: "The 14-day commodity channel index." }
      - { name: macd, description: "MACD over the close." }
