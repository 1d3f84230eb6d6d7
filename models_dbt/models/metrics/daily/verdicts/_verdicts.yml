models:
  - name: significance
    description: >-
      One row per run, ticker, model, horizon, seed, fold offset and question: the test behind each verdict.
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
      - {name: question, description: "direction, magnitude or money."}
      - {name: verdict, description: "skill, no evidence or worse; NULL for a baseline, a leaky run or a price target."}
      - name: effect
        description: "The hit rate over the majority rate, the pooled R2, or the yearly net alpha of long_flat."
      - {name: statistic, description: "The Pesaran-Timmermann, Clark-West or Newey-West t statistic."}
      - {name: p, description: "Its upper-tail p-value, uncorrected."}
      - {name: p_holm, description: That p-value after Holm's correction over the run's tries.}
      - {name: p_worse_holm, description: The lower-tail p-value after the same correction.}
      - name: tracking_p_holm
        description: "For magnitude, the upper-tail p-value of tracking_stat after the same correction."
      - {name: family_size, description: The run's tries with a defined statistic for this question.}
      - {name: detectable, description: The smallest true effect that would be found 80% of the time.}
      - &too_good_to_be_true
        name: too_good_to_be_true
        description: "True for a hit rate over 56% and 2 points over the majority, or R2 over 0.02, at p under 0.001."

  - name: verdicts
    description: >-
      One row per run, ticker, model, horizon, seed and fold offset. Each verdict is skill, no evidence or worse,
      after Holm's correction at 5% over the whole run. It is NULL for a baseline, a leaky run or a price target.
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
      - {name: leaky, description: "{{ doc('metric_leaky') }}"}
      - {name: simulated, description: "{{ doc('metric_simulated') }}"}
      - *too_good_to_be_true
      - &direction
        name: direction
        description: "Does it call the sign better than chance, and more often than the majority class?"
      - &magnitude {name: magnitude, description: "Is its squared error below that of the historical mean?"}
      - &money {name: money, description: "Does it earn alpha after costs, from the next open too?"}
      - name: detectable_edge
        description: The hit rate over the majority rate that would be found at least about 80% of the time.
      - {name: detectable_r2, description: The R2 that would be found about 80% of the time.}
      - {name: detectable_alpha, description: The yearly net alpha that would be found about 80% of the time.}
      - {name: direction_p_holm, description: The corrected p-value of Pesaran-Timmermann.}
      - {name: magnitude_p_holm, description: The corrected p-value of Clark-West.}
      - {name: money_p_holm, description: The corrected p-value of alpha.}
      - &trials_so_far {name: trials_so_far, description: Distinct tries on this ticker in this run and all earlier ones.}
      - {name: sentence, description: The row in plain words.}

  - name: trial_counts
    description: >-
      One row per run and ticker. A try is a configuration at one horizon and fold offset.
    columns:
      - *run_id
      - *ticker
      - *trials_so_far
      - &n_trials {name: n_trials, description: "Distinct tries on this ticker in every run, later ones included."}

  - name: trials
    description: >-
      One row per try of a run: its verdicts after correcting for every try ever made on the ticker. Later runs
      can turn them to no evidence.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *n_trials
      - *direction
      - *magnitude
      - *money
      - {name: direction_p, description: The larger of the run's corrected p-value and the raw one times n_trials.}
      - {name: magnitude_p, description: The same for magnitude.}
      - {name: money_p, description: The same for money.}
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
      - {name: mcs_p, description: Its p-value in that set.}
      - name: spa_p
        description: The SPA p-value of the null that no model beats the historical mean; the same for every model.
