models:
  - name: added_tests
    description: One row per run with --try, model and horizon, with the statistics that the verdict rests on.

  - name: added_value
    description: >
      One row per run with --try, model and horizon: the model with the tried features against itself without them, on the
      same folds and pooled over the tickers.
    columns:
      - &run_id { name: run_id, description: "The run with the tried features." }
      - { name: tried, description: "The features, sets or columns that were tried." }
      - { name: model, description: "{{ doc('metric_model') }}" }
      - { name: horizon, description: "Bars from a forecast to its outcome; 1 in a ranking." }
      - name: verdict
        description: >-
          skill if they add to the model, no evidence, or worse; biased for skill in a ranking of survivors. NULL if the
          run is leaky.
      - { name: measure, description: "What is compared: out-of-sample R2, rank IC, or QLIKE, which is a loss." }
      - { name: with_score, description: "The measure with the tried features." }
      - { name: without_score, description: "The measure without them." }
      - { name: effect, description: "By how much they improve it." }
      - name: statistic
        description: >-
          The t statistic of the daily gain in rank IC or QLIKE. For R2, the smaller of two: Clark and West's, and that
          of the covariance of the return with the change in the forecast. Never above what it is without the best day.
      - { name: p, description: "The upper-tail p-value of that t statistic, uncorrected." }
      - { name: p_holm, description: "That t test's p-value after Holm's correction over the run's models and horizons." }
      - name: denied_by
        description: >-
          Why the verdict is no evidence, unless the gain is simply within chance: too few periods, no test, too good,
          baseline or one day.
      - { name: too_good_to_be_true, description: "True for a gain over 0.02 in daily R2, or over 0.15 in rank IC." }
      - { name: faded, description: "True if the later half of the test supplies under a quarter of a significant gain." }
      - { name: n_periods, description: "Test periods that do not overlap." }
      - { name: workspace_trials_so_far, description: "The distinct rows of this view up to and including this run." }
      - { name: survives_trials, description: "Whether skill survives Bonferroni's correction for them all." }
      - { name: without_run_id, description: "The run without the tried features." }
      - { name: sentence, description: "The same in words." }

  - name: added_value_headlines
    description: One row per run with --try, with the first lines of its report.
    columns:
      - *run_id
      - { name: question, description: "What was asked." }
      - { name: headline, description: "The answer." }
      - { name: next_step, description: "What to do about it; NULL where the run's own advice stands." }
      - { name: tone, description: "How the page colours it: good, plain, warn or bad." }
