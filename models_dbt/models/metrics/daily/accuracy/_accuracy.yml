models:
  - name: model_comparison
    description: >-
      One row per run, ticker, model, horizon, seed and fold offset, on the days that every model forecast.
      P-values are not corrected for the number of tries; metrics.verdicts does that.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &horizon {name: horizon, description: "{{ doc('metric_horizon') }}"}
      - &seed {name: seed, description: "{{ doc('metric_seed') }}"}
      - &fold_offset {name: fold_offset, description: "{{ doc('metric_fold_offset') }}"}
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - &n {name: n, description: "{{ doc('metric_n') }}"}
      - &n_tested {name: n_tested, description: "{{ doc('metric_n_tested') }}"}
      - &is_baseline {name: is_baseline, description: "{{ doc('metric_is_baseline') }}"}
      - &leaky {name: leaky, description: "{{ doc('metric_leaky') }}"}
      - &simulated {name: simulated, description: "{{ doc('metric_simulated') }}"}
      - &hit_rate {name: hit_rate, description: The share of days on which the sign was right. Zero counts as down.}
      - &majority_rate
        name: majority_rate
        description: "The hit rate of always naming the commoner direction, which is the bar to beat."
      - &pt_stat {name: pt_stat, description: Pesaran-Timmermann statistic; NULL if forecasts or outcomes all have one sign.}
      - &pt_p {name: pt_p, description: "The one-sided p-value of the Pesaran-Timmermann test that the calls are unrelated to the moves. Uncorrected."}
      - &pt_rarest_cell
        name: pt_rarest_cell
        description: "The smallest expected count among the four pairs of signs. Under 5, pt_p is only rough."
      - &r2_oos {name: r2_oos, description: "One less the squared error over that of the historical mean, pooled over days."}
      - &r2_fold_median {name: r2_fold_median, description: The median over folds of that R2.}
      - &r2_fold_mean {name: r2_fold_mean, description: "The mean of R2 over folds."}
      - &r2_fold_sd {name: r2_fold_sd, description: "The standard deviation of R2 over folds."}
      - &n_folds {name: n_folds, description: Folds with a scored day.}
      - &cw_stat {name: cw_stat, description: Clark-West statistic against the historical mean. Positive favours the model.}
      - &cw_p {name: cw_p, description: "The one-sided p-value of the Clark-West test against the historical mean. Uncorrected."}
      - &tracking_stat
        name: tracking_stat
        description: The covariance of forecast and outcome over its robust standard error; NULL for a constant forecast.
      - &dm_stat
        name: dm_stat
        description: Diebold-Mariano statistic of squared error against a forecast of zero. Negative favours the model.
      - &dm_p {name: dm_p, description: "The two-sided p-value of the Diebold-Mariano test of squared error against a forecast of zero. Uncorrected."}
      - &rmse_bps {name: rmse_bps, description: "Root mean squared error, in basis points."}
      - &mae_bps {name: mae_bps, description: "Mean absolute error, in basis points."}
      - &hit_rate_ex_flat {name: hit_rate_ex_flat, description: The hit rate without days that moved 10 bps or less.}
      - &majority_rate_ex_flat {name: majority_rate_ex_flat, description: The majority rate without those days.}
      - &flat_share {name: flat_share, description: The share of days that moved 10 bps or less.}
      - &forecast_up_rate {name: forecast_up_rate, description: The share of forecasts above 0.}
      - &sd_ratio {name: sd_ratio, description: The standard deviation of the forecasts over that of the outcomes.}
      - &first_date {name: first_date, description: The first target_date.}
      - &last_date {name: last_date, description: The last target_date.}
      - &edge {name: edge, description: hit_rate less majority_rate.}

  - name: model_comparison_full_range
    description: >-
      The measures of model_comparison over each model's own scored days. Rows may cover different days, so they
      cannot be compared.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *n
      - *n_tested
      - *is_baseline
      - *leaky
      - *simulated
      - *hit_rate
      - *majority_rate
      - *pt_p
      - *r2_oos
      - *cw_p
      - *rmse_bps
      - *dm_p
      - *hit_rate_ex_flat
      - *majority_rate_ex_flat
      - *flat_share
      - *forecast_up_rate
      - *mae_bps
      - *sd_ratio
      - *pt_stat
      - *pt_rarest_cell
      - *dm_stat
      - *cw_stat
      - *tracking_stat
      - *first_date
      - *last_date
      - *edge
      - *r2_fold_median
      - *r2_fold_mean
      - *r2_fold_sd
      - *n_folds
      - {name: comparable, description: Always false.}

  - name: by_fold
    description: >-
      The measures of model_comparison for each fold of the common window.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - &fold_id {name: fold_id, description: "{{ doc('metric_fold_id') }}"}
      - *n
      - *n_tested
      - *hit_rate
      - *majority_rate
      - *pt_p
      - *r2_oos
      - *cw_p
      - *rmse_bps
      - *dm_p
      - *hit_rate_ex_flat
      - *majority_rate_ex_flat
      - *flat_share
      - *forecast_up_rate
      - *mae_bps
      - *sd_ratio
      - *pt_stat
      - *pt_rarest_cell
      - *dm_stat
      - *cw_stat
      - *tracking_stat
      - *first_date
      - *last_date
      - *edge

  - name: classification
    description: >-
      One row per run, ticker, model, horizon, seed and fold offset, with up as the positive class.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *n
      - {name: precision, description: The share of up calls that were right.}
      - {name: recall, description: The share of up days that were called.}
      - {name: f1, description: The harmonic mean of precision and recall.}
      - {name: brier, description: The mean squared error of p_up; NULL for a model without it.}
      - {name: auc, description: "The area under the ROC curve of p_up, ties counting half."}
      - {name: true_up, description: Up days called up.}
      - {name: false_up, description: Down days called up.}
      - {name: false_down, description: Up days called down.}
      - {name: true_down, description: Down days called down.}

  - name: price_errors
    description: >-
      One row per run, ticker, model, horizon, seed and fold offset: errors of the implied price, each beside that
      of "tomorrow equals today". Prices wander slowly, so every model's R2 is near 1.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *n
      - {name: r2, description: R2 of the implied price against the mean price.}
      - {name: naive_r2, description: "R2 on the price of forecasting no change."}
      - {name: rmse, description: "Root mean squared error, in the price's units."}
      - {name: naive_rmse, description: "The root mean squared error of forecasting no change."}
      - {name: mae, description: "Mean absolute error, in the price's units."}
      - {name: naive_mae, description: "The mean absolute error of forecasting no change."}
      - {name: mape, description: Mean absolute error as a share of the price.}
      - {name: naive_mape, description: "The mean absolute percentage error of forecasting no change."}

  - name: pairwise
    description: >-
      One row per run, ticker, horizon, seed, fold offset and pair of models, in alphabetical order.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *n_tested
      - {name: model_a, description: The first model.}
      - {name: model_b, description: The second model.}
      - {name: dm_stat, description: Diebold-Mariano statistic of squared error. Negative favours model_a.}
      - {name: dm_p, description: "The two-sided p-value of the Diebold-Mariano test of squared error between the two models. Uncorrected."}

  - name: aligned_predictions
    description: >-
      One row per run, ticker, horizon, seed, fold offset and day of the common window.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - {name: feature_date, description: "{{ doc('metric_feature_date') }}"}
      - {name: target_date, description: "{{ doc('metric_target_date') }}"}
      - {name: close_t, description: The adjusted close of feature_date.}
      - {name: y_true, description: The log return from feature_date to target_date.}
      - {name: benchmark, description: The mean of every target known on feature_date.}
      - {name: forecasts, description: "Every model's forecast by name, as in forecasts['ridge']."}

  - name: interval_coverage
    description: >-
      One row per run, ticker, model, horizon, seed, fold offset and fold that has intervals.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *fold_id
      - *n
      - {name: coverage, description: The share of outcomes inside the interval.}
      - {name: nominal, description: The share that the interval aims at.}
      - {name: width_bps, description: "Its mean width, in basis points."}
      - {name: share_below, description: The share of outcomes under it.}
      - {name: share_above, description: The share of outcomes over it.}
