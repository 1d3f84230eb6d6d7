models:
  - name: bar_faults
    description: One row per bar of raw.daily_bars that is at fault, with the first rule that it breaks.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, date] } }
    columns:
      - { name: ticker, description: The symbol. }
      - { name: date, description: The bar's day. }
      - { name: reason, description: What is wrong with it. }
      - { name: set_aside, description: "True if it is left out of staging, false if it was repaired." }

  - name: overnight_jumps
    description: One row per split that the delivered closes still show, or move that may be one.
    columns:
      - { name: ticker, description: The symbol. }
      - { name: date, description: The first day at the new price level. }
      - { name: fall, description: The close before over this day's close. }
      - { name: split, description: "New shares for each old one, as applied in staging; NULL if unexplained." }
      - { name: in_adj_close, description: True if the delivered adjusted close already allows for it. }

  - name: held_back
    description: One row per ticker that is kept out of staging and of every study.
    columns:
      - { name: ticker, description: The symbol., data_tests: [unique] }
      - { name: date, description: The first day at fault. }
      - { name: reason, description: "Why, and the way out." }
