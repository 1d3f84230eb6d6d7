models:
  - name: features_ranking_classic
    description: >
      One row per row of staging.ranked_stocks. Each feature is signed so that its paper expects high values to earn more.
      Days are the stock's own bars, a year needs 200 of them, and the market is the mean of the members.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, feature_date] } }
    columns:
      - &ticker { name: ticker, description: The stock. }
      - &feature_date { name: feature_date, description: The decision date. }
      - { name: momentum_12_1, description: The return from 252 to 21 days ago (Jegadeesh and Titman 1993). }
      - { name: reversal_1m, description: Minus the return over 21 days (Jegadeesh 1990). }
      - { name: low_volatility, description: "Minus the volatility of 252 daily returns (Baker, Bradley and Wurgler 2011)." }
      - { name: near_52w_high, description: The close over the highest close of 252 days (George and Hwang 2004). }
      - { name: thin_trading, description: "Minus the mean dollar volume of 63 days (Brennan, Chordia and Subrahmanyam 1998)." }
      - { name: momentum_6_1, description: The return from 126 to 21 days ago (Jegadeesh and Titman 1993). }
      - { name: reversal_1w, description: Minus the return over 5 days (Lehmann 1990). }
      - { name: reversal_long, description: Minus the return from three years to one year ago (De Bondt and Thaler 1985). }
      - { name: low_beta, description: Minus the beta of 252 daily returns (Frazzini and Pedersen 2014). }
      - name: low_idiosyncratic_volatility
        description: Minus the volatility of 252 days that the market leaves unexplained (Ang et al. 2006).
      - { name: low_max_return, description: "Minus the largest daily return of 21 days (Bali, Cakici and Whitelaw 2011)." }
      - { name: low_skewness, description: "Minus the skewness of 252 daily returns (Boyer, Mitton and Vorkink 2010)." }
      - { name: seasonality, description: The mean return of the coming month in up to five earlier years (Heston and Sadka 2008). }
      - { name: illiquidity, description: The mean absolute return for each billion traded over 252 days (Amihud 2002). }
      - { name: falling_volume, description: How far the dollar volume of 63 days is below that of 252 (Haugen and Baker 1996). }
      - { name: sector_momentum, description: The mean momentum of the other stocks in its sector (Moskowitz and Grinblatt 1999). }

  - name: features_ranking_alpha158
    description: >
      One row per row of staging.ranked_stocks, with Qlib's 158 formulas under its names. They have no expected sign.
      Days are the stock's own bars, so a window runs across a halt.
    columns: [*ticker, *feature_date]
