# Every study's comparison of two runs comes from the macro run_changes, so they have the same columns.
models:
  - name: run_changes
    description: >-
      One row per pair of daily runs, model that both have, horizon and measure: whether the score changed, on the
      tickers and days that both forecast. Name both runs in a query, since every pair is costly.
    columns: &columns
      - {name: run_id, description: The first run.}
      - {name: other_run_id, description: The second run.}
      - {name: model, description: "{{ doc('metric_model') }}"}
      - {name: horizon, description: "The periods ahead that were forecast."}
      - {name: measure, description: "The score that is compared. A squared error is of returns in percent."}
      - {name: change, description: "From the first run to the second: better, worse, no clear change, identical or no test."}
      - {name: first_run, description: The first run's mean score over the periods that both have.}
      - {name: second_run, description: The second run's mean score over those periods.}
      - {name: statistic, description: "The Diebold-Mariano statistic of the difference; above 0 if the score rose."}
      - {name: p, description: The two-sided p-value of the Diebold-Mariano test. Uncorrected.}
      - {name: p_holm, description: "The two-sided p-value of the Diebold-Mariano test, after Holm's correction for the pair's rows."}
      - {name: n_periods, description: "The days, dates or cohorts that both runs scored."}

  - name: minute_run_changes
    description: One row per pair of minute runs and model, as in metrics.run_changes. A period is a day.
    columns: *columns

  - name: revenue_run_changes
    description: One row per pair of revenue runs and model, as in metrics.run_changes. A period is a cohort.
    columns: *columns

  - name: ranking_run_changes
    description: >-
      One row per pair of ranking runs that rebalance alike, and model, as in metrics.run_changes. The error is
      clustered by date and by stock.
    columns: *columns

  - name: volatility_run_changes
    description: One row per pair of volatility runs, model and horizon, as in metrics.run_changes. A period is a day.
    columns: *columns
