models:
  - name: market_as_of
    description: >
      One row per closing instant and market series: its newest close that was public by then,
      if that is at most 5 New York trading days old.
    data_tests:
      - one_row_per: { arguments: { keys: [as_of, series] } }
    columns:
      - { name: as_of, description: An instant from staging.daily_bars.as_of. }
      - { name: series, description: "^GSPC, ^VIX or ^TNX." }
      - { name: date, description: The day of the close that was used. }
      - { name: close, description: That close. }

unit_tests:
  - name: a_stock_sees_todays_sp500_and_yesterdays_vix
    model: market_as_of
    given:
      - input: ref('trading_days')
        rows:
          - { exchange: XNYS, date: 2024-03-04, closes_at: "2024-03-04 21:00:00+00", day_number: 1 }
          - { exchange: XNYS, date: 2024-03-05, closes_at: "2024-03-05 21:00:00+00", day_number: 2 }
      - input: ref('daily_bars')
        rows:
          - { ticker: ^GSPC, date: 2024-03-05, close: 5000, known_at: "2024-03-05 21:00:00+00", as_of: "2024-03-05 21:00:00+00" }
          - { ticker: ^VIX, date: 2024-03-04, close: 13, known_at: "2024-03-04 21:15:00+00" }
          - { ticker: ^VIX, date: 2024-03-05, close: 14, known_at: "2024-03-05 21:15:00+00" }
    expect:
      rows:
        - { series: ^GSPC, close: 5000 }
        - { series: ^VIX, close: 13 }

  - name: a_market_value_is_carried_for_five_trading_days_and_no_more
    model: market_as_of
    given:
      - input: ref('trading_days')
        rows:
          - { exchange: XNYS, date: 2024-03-04, closes_at: "2024-03-04 21:00:00+00", day_number: 1 }
          - { exchange: XNYS, date: 2024-03-11, closes_at: "2024-03-11 20:00:00+00", day_number: 6 }
          - { exchange: XNYS, date: 2024-03-12, closes_at: "2024-03-12 20:00:00+00", day_number: 7 }
      - input: ref('daily_bars')
        rows:
          - { ticker: ^TNX, date: 2024-03-04, close: 4, known_at: "2024-03-04 21:00:00+00" }
          - { ticker: A, date: 2024-03-11, as_of: "2024-03-11 20:00:00+00" }
          - { ticker: A, date: 2024-03-12, as_of: "2024-03-12 20:00:00+00" }
    expect:
      rows:
        - { as_of: "2024-03-11 20:00:00+00", close: 4 }
