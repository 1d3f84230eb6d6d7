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
      - {name: ks_p, description: "The p-value of the two-sample Kolmogorov-Smirnov test of training against test returns."}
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
      - {name: slope_t, description: "The least-squares t statistic of the slope."}
      - {name: slope_p, description: "The two-sided p-value of the t test that the slope is 0."}
      - {name: mean_shifted, description: The metric's mean in shifted folds.}
      - {name: mean_other, description: "The mean of the metric in the folds with no shift."}
      - {name: welch_t, description: Welch's t of their difference.}
      - {name: welch_p, description: "The two-sided p-value of Welch's t test of shifted folds against the others."}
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
      - {name: sd, description: "The standard deviation of the metric over seeds."}
      - {name: min, description: "The lowest value of the metric over seeds."}
      - {name: max, description: "The highest value of the metric over seeds."}
      - {name: range, description: The highest less the lowest.}
      - {name: rival, description: Another model whose results depend on the seed; NULL unless both do.}
      - {name: gap_over_sd, description: "The model's mean less the rival's, over their pooled standard deviation."}
      - {name: gap_p, description: The two-sided p-value of a t test of the gap over seeds. It says nothing of other days.}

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
