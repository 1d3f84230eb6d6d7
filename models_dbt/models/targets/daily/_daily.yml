models:
  - name: targets_daily
    description: >
      One row per ticker, day and horizon whose outcome is known. This is the only definition of y.
      The horizon counts usable bars, so an outcome runs across a halt. None leaves its stretch of staging.daily_bars.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, feature_date, horizon] } }
    columns:
      - { name: ticker, description: The symbol. }
      - { name: feature_date, description: The day at whose close a forecast is made. }
      - { name: horizon, description: Bars from feature_date to target_date. }
      - { name: target_date, description: The day at whose close the outcome is known. }
      - { name: close_t, description: The adjusted close of feature_date. }
      - { name: "y", description: The log return from feature_date to target_date. }
      - { name: y_overnight, description: The log return from that close to the next open; NULL without opens. }

  - name: targets_volatility
    description: One row for each of targets.daily, with the variance that was realised over its period.
    columns:
      - { name: ticker, description: The symbol. }
      - { name: feature_date, description: The day at whose close a forecast is made. }
      - { name: horizon, description: Bars from feature_date to target_date. }
      - { name: target_date, description: The day at whose close the outcome is known. }
      - { name: variance, description: "The mean squared daily log return after feature_date, up to target_date." }

unit_tests:
  - name: a_target_crosses_a_halt_but_no_break
    model: targets_daily
    given:
      - input: ref('daily_bars')
        rows:
          - { ticker: A, date: 2024-03-04, close: 100, stretch: 1 }
          - { ticker: A, date: 2024-03-07, close: 100, stretch: 1 }
          - { ticker: A, date: 2024-03-08, close: 120, stretch: 2 }
    expect:
      rows:
        - { feature_date: 2024-03-04, horizon: 1, target_date: 2024-03-07, "y": 0 }
