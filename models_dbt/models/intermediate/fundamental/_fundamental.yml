models:
  - name: filed_figures
    description: One row per member's filer, figure, period and day on which it was filed, from 10-Ks and 10-Qs.
    columns:
      - &cik { name: cik, description: The filer's Central Index Key. }
      - &metric
        name: metric
        description: >
          revenue, gross_profit, net_income, operating_cash_flow, accruals (net income less that cash flow),
          assets or equity.
      - { name: month_end, description: "The month end nearest to the period's end." }
      - { name: quarters, description: "The period's length; 0 for a balance." }
      - &known_at { name: known_at, description: The end of the filing day in New York. }
      - { name: value, description: "The figure, in dollars." }

  - name: trailing_figures
    description: >
      One row per filer, figure and filing that gave it: the newest twelve months, or the newest balance, as all
      filings up to then show it. Where a part is missing there is no row, and the one before stands.
    data_tests:
      - one_row_per: { arguments: { keys: [cik, metric, known_at] } }
    columns:
      - *cik
      - *metric
      - *known_at
      - &period_end { name: period_end, description: The end of the period. }
      - { name: value, description: "The sum of the twelve months, or the balance, in dollars." }
      - { name: year_before, description: "The same a year earlier, as last restated." }

  - name: earnings_surprises
    description: One row per filer and period with a trailing net income, as it was first filed.
    columns:
      - *cik
      - *period_end
      - *known_at
      - name: surprise
        description: >
          The quarter's net income less that of a year earlier, over the standard deviation of the eight such changes
          before it, of which four must be known.

  - name: share_counts
    description: One row per filer and day on which it filed a count of its shares for its newest period.
    data_tests:
      - one_row_per: { arguments: { keys: [cik, known_at] } }
    columns:
      - *cik
      - *known_at
      - &filed { name: filed, description: The day on which the count was filed. }
      - *period_end
      - name: shares
        description: "Shares of all classes: as on the cover, else on the balance sheet, else the diluted average."
      - { name: net_issuance, description: "The log of the diluted average over that of a year earlier, both from this filing." }

  - name: share_splits
    description: "One row per ticker and day with a split, whether marked, declared or shown by the prices."
    columns:
      - &ticker { name: ticker, description: The symbol. }
      - { name: date, description: The first day at the new price level. }
      - { name: ratio, description: The ratio as recorded. }
      - name: new_shares
        description: New shares for each old one. It is 1 for a spin-off, and NULL for a reverse split in an odd ratio.

  - name: market_values
    description: One row per ranked stock and decision date on which its number of shares is known.
    data_tests:
      - one_row_per: { arguments: { keys: [ticker, feature_date] } }
    columns:
      - *ticker
      - { name: feature_date, description: The decision date. }
      - *filed
      - { name: shares, description: "The count last filed, times the splits since." }
      - { name: traded_close, description: "The close as traded; NULL where the loaded prices do not let it be known." }
      - { name: market_value, description: "Their product, in dollars." }

  - name: revenue_outlook
    description: One row per filer and cohort of the revenue run that the last ranking run took its scores from.
    columns:
      - *cik
      - { name: period_end, description: The cohort's decision date. }
      - { name: known_at, description: The end of that day in New York. }
      - { name: score, description: "The firm's percentile in the cohort, by its chance to outgrow its industry." }

unit_tests:
  - name: a_spin_off_changes_no_share_count
    model: share_splits
    given:
      - input: ref('price_steps')
        rows:
          - { ticker: AS_TRADED, split: 1.5, marked_split: 1.5 }
          - { ticker: ADJUSTED, split: 1, marked_split: 0.125 }
          - { ticker: SPIN_OFF, split: 1.3348, marked_split: 1.3348 }
          - { ticker: BOTH, split: 0.4873, marked_split: 0.4873 }
    expect:
      rows:
        - { ticker: AS_TRADED, new_shares: 1.5 }
        - { ticker: ADJUSTED, new_shares: 0.125 }
        - { ticker: SPIN_OFF, new_shares: 1 }
        - { ticker: BOTH, new_shares: null }
