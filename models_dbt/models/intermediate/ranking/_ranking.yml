models:
  - name: candidate_bars
    description: One row per usable bar of a stock and spell of membership that covers it. With no universe, every stock's bar.
    columns:
      - &ticker { name: ticker, description: The stock. }
      - &date { name: date, description: The trading day. }
      - &as_of { name: as_of, description: The latest instant whose facts this day's features may use. }
      - &known_at { name: known_at, description: The instant at which the day's bar became public. }
      - { name: start_date, description: The first day of the spell. }
      - &sector { name: sector, description: Its sector in the universe file. }
      - &cik { name: cik, description: Its number at the SEC. }
      - { name: exchange, description: The code of its calendar. }
      - { name: on_calendar, description: False if its bars do not fit that calendar. }

  - name: decision_dates
    description: >
      One row per last trading day of a month, of a week, or of a day, as the run's `rebalance` says,
      on the calendar that most of the stocks keep.
    data_tests:
      - one_row_per: { arguments: { keys: [feature_date] } }
    columns:
      - &feature_date { name: feature_date, description: The decision date. }
      - &entry_date { name: entry_date, description: "The day at whose close stocks are bought, `lag` trading days later." }
      - &exit_date { name: exit_date, description: The next decision's entry_date., data_tests: [not_null] }
      - { name: stocks, description: Members with a usable bar on it. Under 20 are not ranked. }
      - { name: on_calendar, description: "False if most stocks fit no calendar, so that their own dates serve as one." }

  - name: ranked_stocks
    description: One row per decision date and member that has a usable bar on it. Nothing about a stock's future decides.
    columns: [*ticker, *feature_date, *sector, *cik, *as_of, *known_at]

  - name: holding_returns
    description: >
      One row per decision date and stock that is ranked on it, or that was ranked before and cannot be sold after it.
      A stock with no bar on a day of trading is valued at its last close.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, feature_date] } }
    columns:
      - *ticker
      - *feature_date
      - { name: is_ranked, description: False for a stock that is here only because a holder could not have sold it. }
      - *entry_date
      - *exit_date
      - { name: obstacle, description: "Why it cannot be traded at entry: no bar, halt or price limit." }
      - { name: price_return, description: "The simple return from entry to exit, with dividends. NULL until exit." }
      - { name: vanished, description: True if its prices end for good between entry and exit. }
      - { name: delisting_return, description: "The universe's delisting return, if it vanished." }
      - { name: known_delisting, description: "That return, if by exit its prices had stopped and its spell had ended." }

  - name: money_traded
    description: One row per bar.
    columns:
      - *ticker
      - *date
      - name: dollar_volume
        description: Price times volume as traded. Where that cannot be known, as adjusted, which later dividends make lower.
      - *known_at

unit_tests:
  - name: a_stock_that_closes_at_its_price_limit_cannot_be_traded
    model: holding_returns
    given:
      - input: ref('daily_bars')
        rows:
          - { ticker: 600000.SS, series_number: 1, date: 2019-03-04, close: 10 }
          - { ticker: 600000.SS, series_number: 1, date: 2019-03-05, close: 11, last_close: 10, high: 11, low: 10 }
          - { ticker: 600000.SS, series_number: 1, date: 2019-03-06, close: 12, last_close: 11, high: 12.1, low: 11 }
      - input: ref('stock_bars')
        rows: [{ date: 2019-03-06 }]
      - input: source('raw', 'tickers')
        rows: [{ ticker: 600000.SS, exchange: XSHG }]
      - input: source('raw', 'universe')
        rows: []
      - input: ref('ranked_stocks')
        rows:
          - { ticker: 600000.SS, feature_date: 2019-03-04 }
          - { ticker: 600000.SS, feature_date: 2019-03-05 }
      - input: ref('decision_dates')
        rows:
          - { feature_date: 2019-03-04, entry_date: 2019-03-05, exit_date: 2019-03-06 }
          - { feature_date: 2019-03-05, entry_date: 2019-03-06, exit_date: 2019-03-07 }
    expect:
      rows:
        - { feature_date: 2019-03-04, obstacle: price limit }
        - { feature_date: 2019-03-05, obstacle: null }
