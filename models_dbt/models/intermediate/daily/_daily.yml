models:
  - name: daily_bars
    description: >
      One row per ticker and trading day, adjusted for splits, and for dividends where the source allows.
      Bars in quality.bar_faults that were set aside, and tickers in quality.held_back, are left out.
      Prices before a move that is no return are rescaled to join those after it.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, date] } }
    columns:
      - { name: ticker, description: "The symbol. The market series are ^GSPC, ^VIX and ^TNX." }
      - { name: date, description: The trading day. }
      - { name: open, description: The adjusted open; NULL if the source has none. }
      - { name: high, description: The adjusted high; NULL if the source has none. }
      - { name: low, description: The adjusted low; NULL if the source has none. }
      - { name: close, description: The adjusted close., data_tests: [not_null] }
      - { name: volume, description: "Shares traded, split-adjusted; NULL until the ticker first has any." }
      - { name: last_close, description: The adjusted close of the bar before; NULL on the first bar of a stretch. }
      - { name: known_at, description: The instant at which this bar became public. }
      - name: as_of
        description: >
          The latest instant whose facts this day's features may use: its close, or the start of the day in UTC
          for a ticker with no calendar. Join other data on as_of >= known_at.
      - name: day_number
        description: The day's position in the ticker's calendar. It skips where a bar is missing.
        data_tests: [not_null]
      - { name: bar_number, description: "The bar's position among the ticker's bars, from 1, with no gaps." }
      - { name: stretch, description: "Numbers the ticker's unbroken runs of bars, from 1. A move between two of them is no return." }
      - { name: series_number, description: "Numbers the securities that had this ticker, from 1. Each begins a stretch." }

  - name: universe_days
    description: One row per ticker and day on which it was in the universe. With no universe loaded, every bar.
    columns:
      - { name: ticker, description: The symbol. }
      - { name: date, description: The trading day. }
