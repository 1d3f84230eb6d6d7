models:
  - name: forecasts
    description: >
      One row per run, ticker, model, horizon and seed: the forecast from the newest bar, made by the model of the
      fold in force, beside that model's walk-forward record.
    columns:
      - { name: run_id, description: "{{ doc('metric_run_id') }}" }
      - { name: ticker, description: "{{ doc('metric_ticker') }}" }
      - { name: model, description: "{{ doc('metric_model') }}" }
      - { name: horizon, description: "{{ doc('metric_horizon') }}" }
      - { name: seed, description: "{{ doc('metric_seed') }}" }
      - { name: feature_date, description: The newest day with a bar. }
      - { name: target_date, description: The day that is forecast; NULL for a ticker with no calendar. }
      - { name: close_t, description: The adjusted close of feature_date. }
      - { name: y_pred, description: The forecast log return. }
      - { name: p_up, description: "The forecast probability of a rise, from classifiers." }
      - { name: price, description: "The implied price, close_t * exp(y_pred)." }
      - { name: price_lower, description: The lower end of its 95% interval. }
      - { name: price_upper, description: The upper end of its 95% interval. }
      - { name: "n", description: Days in the model's walk-forward record. }
      - { name: hit_rate, description: The share of those days whose direction it called. }
      - { name: majority_rate, description: The share that always calling the commoner direction got right. }
      - { name: r2_oos, description: Its out-of-sample R2 against the historical mean. }
