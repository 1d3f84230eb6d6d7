exposures:
  - name: daily_study
    label: Daily study
    type: ml
    owner: { name: Foldhouse }
    description: "`foldhouse run daily` trains on these rows, once they have passed the gate."
    depends_on:
      - ref('features_daily')
      - ref('targets_daily')
      - ref('universe_days')

  - name: volatility_study
    label: Volatility study
    type: ml
    owner: { name: Foldhouse }
    description: "`foldhouse run volatility` trains on the daily study's features, with this target."
    depends_on:
      - ref('features_daily')
      - ref('targets_volatility')
      - ref('universe_days')

  - name: decomposition_study
    label: Decomposition study
    type: ml
    owner: { name: Foldhouse }
    description: "`foldhouse run decomposition` picks its indicators from these rows."
    depends_on:
      - ref('features_decomposition')
      - ref('targets_daily')
      - ref('universe_days')

  - name: minute_study
    label: Minute study
    type: ml
    owner: { name: Foldhouse }
    description: "`foldhouse run minute` cuts its windows from these rows."
    depends_on:
      - ref('features_minute')
      - ref('targets_minute')

  - name: revenue_study
    label: Revenue study
    type: ml
    owner: { name: Foldhouse }
    description: "`foldhouse run revenue` ranks each cohort from these rows."
    depends_on:
      - ref('features_revenue')
      - ref('revenue_macro')
      - ref('targets_revenue')

  - name: run_report
    label: Run report
    type: dashboard
    owner: { name: Foldhouse }
    description: A run's `index.html` opens with the verdicts in these views. Each exhibit below them shows its own query.
    depends_on:
      - ref('headlines')
      - ref('verdicts')
      - ref('leak_worth')
      - ref('minute_headlines')
      - ref('minute_verdicts')
      - ref('revenue_headlines')
      - ref('revenue_verdicts')

  - name: refresh_report
    label: Live record
    type: dashboard
    owner: { name: Foldhouse }
    description: "`foldhouse refresh` reports how the forecasts that it recorded have fared."
    depends_on:
      - ref('live_forecasts')
      - ref('live_record')
