models:
  - name: shift
    description: >-
      One row per run, ticker, horizon, fold offset and fold: do its test returns look like its training returns?
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &horizon {name: horizon, description: "{{ doc('metric_horizon') }}"}
      - &fold_offset {name: fold_offset, description: "{{ doc('metric_fold_offset') }}"}
      - {name: fold_id, description: "{{ doc('metric_fold_id') }}"}
      - {name: test_start, description: The first feature_date tested.}
      - {name: test_end, description: The last feature_date tested.}
      - {name: ks_stat, description: "The two-sample Kolmogorov-Smirnov statistic, on every horizon-th row."}
      - {name: ks_p, description: Its two-sided p-value.}
      - {name: shifted, description: True if ks_p is under 0.05.}

  - name: shift_effect
    description: >-
      One row per run, model, horizon, seed, fold offset and metric, over the folds of all tickers. The tests
      treat folds as independent; tickers share their years, so the p-values are too small.
    columns:
      - *run_id
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - *horizon
      - &seed {name: seed, description: "{{ doc('metric_seed') }}"}
      - *fold_offset
      - {name: metric, description: "The column of metrics.by_fold: r2_oos or hit_rate."}
      - {name: n_folds, description: Folds.}
      - {name: n_shifted, description: Folds that are shifted.}
      - {name: slope, description: The least-squares slope of the metric on ks_stat.}
      - {name: slope_t, description: Its t statistic.}
      - {name: slope_p, description: Its two-sided p-value.}
      - {name: mean_shifted, description: The metric's mean in shifted folds.}
      - {name: mean_other, description: Its mean in the others.}
      - {name: welch_t, description: Welch's t of their difference.}
      - {name: welch_p, description: Its two-sided p-value.}
      - name: mann_whitney_p
        description: "The two-sided Mann-Whitney p-value, by the normal approximation corrected for ties and continuity."

  - name: seed_variance
    description: >-
      One row per run of several seeds, ticker, model, horizon, fold offset, metric and rival.
    columns:
      - *run_id
      - *ticker
      - *model
      - *horizon
      - *fold_offset
      - {name: metric, description: The column of metrics.model_comparison.}
      - {name: n_seeds, description: Seeds.}
      - {name: mean, description: The metric's mean over seeds.}
      - {name: sd, description: Its standard deviation.}
      - {name: min, description: Its lowest value.}
      - {name: max, description: Its highest value.}
      - {name: range, description: The highest less the lowest.}
      - {name: rival, description: Another model whose results depend on the seed; NULL unless both do.}
      - {name: gap_over_sd, description: "The model's mean less the rival's, over their pooled standard deviation."}
      - {name: gap_p, description: The two-sided chance of such a gap from seeds alone. It says nothing of other days.}

  - name: grid_sensitivity
    description: >-
      One row per run of several fold offsets, ticker, model, horizon and seed.
    columns:
      - *run_id
      - *ticker
      - *model
      - *horizon
      - *seed
      - {name: n_offsets, description: Fold grids.}
      - {name: r2_oos_min, description: The lowest value of pooled R2.}
      - {name: r2_oos_max, description: The highest value of pooled R2.}
      - {name: r2_oos_range, description: The range of pooled R2.}
      - {name: r2_fold_median_min, description: The lowest value of the fold median of R2.}
      - {name: r2_fold_median_max, description: The highest value of the fold median of R2.}
      - {name: r2_fold_median_range, description: The range of the fold median of R2.}
      - {name: r2_fold_mean_min, description: The lowest value of the fold mean of R2.}
      - {name: r2_fold_mean_max, description: The highest value of the fold mean of R2.}
      - {name: r2_fold_mean_range, description: The range of the fold mean of R2.}
