models:
  - name: timing_tests
    description: >-
      One row per run, ticker, model that is no baseline, horizon, seed, fold offset and question: the tests that
      metrics.significance judges, which has most of these columns too.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &horizon {name: horizon, description: "{{ doc('metric_horizon') }}"}
      - &seed {name: seed, description: "{{ doc('metric_seed') }}"}
      - &fold_offset {name: fold_offset, description: "{{ doc('metric_fold_offset') }}"}
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - {name: question, description: "As in metrics.significance."}
      - {name: n_periods, description: "As in metrics.significance."}
      - {name: score, description: "As in metrics.significance."}
      - {name: effect, description: "As in metrics.significance."}
      - {name: cost_bps, description: "As in metrics.significance."}
      - {name: break_even_bps, description: "As in metrics.significance."}
      - {name: entry, description: "As in metrics.significance."}
      - {name: main_statistic, description: "As in metrics.significance."}
      - {name: without_best, description: "As in metrics.significance."}
      - {name: best_day, description: "As in metrics.significance."}
      - {name: later_share, description: "As in metrics.significance."}
      - {name: best_year, description: "As in metrics.significance."}
      - {name: best_year_share, description: "As in metrics.significance."}
      - {name: first_price_statistic, description: "As in metrics.significance."}
      - {name: without_worst, description: "main_statistic without the day that takes most from the edge."}
      - {name: df, description: "The degrees of freedom of these t statistics."}
      - {name: se, description: "The standard error of the effect; for R2, of its square root."}
      - name: beats_baseline
        description: >-
          True if the effect is above 0, also without its best day; for money, also after beta.

  - name: trial_counts
    description: >-
      One row per run and ticker. A try is a configuration at one horizon and fold offset, with one set of forecasts.
    columns:
      - *run_id
      - *ticker
      - {name: trials_so_far, description: Distinct tries on this ticker in this run and all earlier ones.}
      - {name: workspace_trials_so_far, description: The same over all tickers.}
      - {name: run_trials, description: "Distinct tries in this run, over all tickers."}
      - &n_trials {name: n_trials, description: "Distinct tries on this ticker in every run, later ones included."}
      - &n_workspace_trials {name: n_workspace_trials, description: The same over all tickers.}

  - name: trials
    description: >-
      One row per try of a run: its verdicts after correcting for every try ever made in the workspace. Later runs
      can turn them to no evidence.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *n_trials
      - *n_workspace_trials
      - {name: direction, description: The verdict on direction after that correction.}
      - {name: magnitude, description: "The verdict on magnitude, corrected for every trial ever made."}
      - {name: money, description: "The verdict on money, corrected for every trial ever made."}
      - {name: direction_p, description: "The run's corrected p-value, plus the raw one for each try outside the run."}
      - {name: magnitude_p, description: "As direction_p, for magnitude."}
      - {name: money_p, description: "As direction_p, for money."}
      - {name: configuration, description: As in results.trials.}

  - name: confidence_set
    description: >-
      One row per run, ticker, horizon and model with 30 tested days, for the first seed and the main grid.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - name: in_set
        description: "True if the model is in the 95% model confidence set: its squared error cannot be told from the best."
      - {name: mcs_p, description: "The model's p-value in Hansen's model confidence set."}
      - name: spa_p
        description: The SPA p-value of the null that no model beats the historical mean; the same for every model.
