models:
  - name: volatility_losses
    description: One row per volatility run, ticker, model, horizon, seed, fold offset and scored day.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - &horizon {name: horizon, description: "{{ doc('metric_horizon') }}"}
      - &seed {name: seed, description: "{{ doc('metric_seed') }}"}
      - &fold_offset {name: fold_offset, description: "{{ doc('metric_fold_offset') }}"}
      - {name: fold_id, description: The fold whose test window holds this day.}
      - &feature_date {name: feature_date, description: The day at whose close the forecast is made.}
      - &target_date {name: target_date, description: The last day of the period that is forecast.}
      - {name: realised, description: The mean squared daily log return of the period.}
      - {name: forecast, description: The forecast of it.}
      - &qlike {name: qlike, description: "The loss, ln(forecast) + realised / forecast, in daily variances. Lower is better."}
      - &gain {name: gain_over_mean, description: How far its QLIKE is below that of the historical mean.}

  - name: volatility_scores
    description: One row per volatility run, ticker, model, horizon, seed and fold offset, with means over its days.
    columns: [
      *run_id, *ticker, *model, *horizon, *seed, *fold_offset, *qlike, *gain,
      {name: n, description: "{{ doc('metric_n') }}"},
      {name: gain_over_best_baseline, description: "How far its QLIKE is below the lowest of the four baselines'."},
      {name: realised_over_forecast, description: "The mean of realised over forecast variance. Above 1, it forecasts too little."},
      {name: forecast_volatility, description: "The root of 252 times the mean forecast."},
      {name: realised_volatility, description: "The root of 252 times the mean realised variance."},
      {name: first_date, description: "The first target_date."},
      {name: last_date, description: "The last target_date."},
    ]

  - name: volatility_next
    description: One row per volatility run, ticker, model, horizon and seed, with the forecast from the newest bar.
    columns: [
      *run_id, *ticker, *model, *horizon, *seed, *feature_date, *target_date,
      {name: volatility, description: "The forecast standard deviation of returns, for a year of 252 days."},
    ]
