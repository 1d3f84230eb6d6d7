models:
  - name: forecast_spread
    description: "One row per run, ticker, model, horizon, seed and fold offset: its forecasts on the common window."
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - &horizon {name: horizon, description: "{{ doc('metric_horizon') }}"}
      - &seed {name: seed, description: "{{ doc('metric_seed') }}"}
      - &fold_offset {name: fold_offset, description: "{{ doc('metric_fold_offset') }}"}
      - {name: p05, description: The 5% quantile of y_pred.}
      - {name: median, description: "The median of y_pred."}
      - {name: p95, description: "The 95% quantile of y_pred."}

  - name: feature_ranks
    description: One row per run, ticker, model that reports importances, horizon, seed, fold offset and feature.
    columns:
      - *run_id
      - *ticker
      - *model
      - *horizon
      - *seed
      - *fold_offset
      - {name: feature, description: The feature.}
      - {name: mean_importance, description: The mean over folds of its share in results.feature_importances.}
      - {name: place, description: "Its rank by that, from 1 for the most important."}
