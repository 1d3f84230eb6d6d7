# Every study's verdicts come from the same macros, so they have the same columns.
models:
  - name: significance
    description: One row per run, ticker, model, horizon, seed, fold offset and question, with the parts of its verdict.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - &is_baseline {name: is_baseline, description: "{{ doc('metric_is_baseline') }}"}
      - &leaky {name: leaky, description: "{{ doc('metric_leaky') }}"}
      - &simulated {name: simulated, description: "{{ doc('metric_simulated') }}"}
      - &survivor_biased {name: survivor_biased, description: "{{ doc('metric_survivor_biased') }}"}
      - &horizon {name: horizon, description: "{{ doc('metric_horizon') }}"}
      - &seed {name: seed, description: "{{ doc('metric_seed') }}"}
      - &fold_offset {name: fold_offset, description: "{{ doc('metric_fold_offset') }}"}
      - &n {name: n, description: "{{ doc('metric_n') }}"}
      - &n_tested {name: n_tested, description: "{{ doc('metric_n_tested') }}"}
      - &question
        name: question
        description: >-
          What is asked: direction, magnitude, money, beats_reversal, ranking, beyond_factors, beats_composite, or of
          volatility beats_mean or beats_baselines.
      - &verdict
        name: verdict
        description: >-
          skill, no evidence or worse; in the ranking study, biased for skill on data that favours survivors. NULL
          where unjudged_as gives a reason.
      - &effect
        name: effect
        description: >-
          The edge over the baseline: in hit rate without unchanged closes, R2, AUC, rank IC or QLIKE; for money the net
          gain from the first price that could be had, a year for daily bars and in bps a call for minutes.
      - &statistic
        name: statistic
        description: >-
          The smallest of main_statistic, without_best, baseline_statistic and first_price_statistic; NULL
          if no test was possible.
      - &p {name: p, description: "The one-sided p-value of the t test of the edge, from statistic. Uncorrected."}
      - &p_holm {name: p_holm, description: "The one-sided p-value of the t test of the edge, corrected for the run's trials by Holm's method or a search's own test."}
      - &p_worse
        name: p_worse
        description: >-
          The lower-tail p-value of main_statistic, or of the same without the worst period if that is
          larger.
      - &p_worse_holm {name: p_worse_holm, description: "p_worse after Holm's correction."}
      - &family_size {name: family_size, description: "The run's tries that have a test of this question."}
      - &detectable
        name: detectable
        description: >-
          The smallest true effect that would be found about 80% of the time; NULL if no test was possible.
      - &too_good_to_be_true
        name: too_good_to_be_true
        description: >-
          True if any score of this try is above what honest forecasts reach in this study.
      - &denied_by
        name: denied_by
        description: >-
          Why the verdict is no evidence, unless the edge is simply within chance: too few periods, no test,
          too good, baseline, first price or one day.
      - &faded
        name: faded
        description: >-
          True for skill of which the later half of the test supplies under a quarter.
      - &survives_trials
        name: survives_trials
        description: >-
          For skill, whether it survives a correction for workspace_trials_so_far.
      - &question_in_words {name: question_in_words, description: "The question, as a sentence names it."}
      - &edge_in_words {name: edge_in_words, description: "The size of the edge, in words."}
      - &doubt_in_words
        name: doubt_in_words
        description: >-
          Why the edge is in doubt, or was denied a verdict of skill; NULL if there is nothing to say.
      - &missable_in_words {name: missable_in_words, description: "How large an edge the test could have missed."}
      - &later_share
        name: later_share
        description: >-
          The share of a positive edge that the later half of the test supplies.
      - &best_year
        name: best_year
        description: >-
          The calendar year that adds most to a positive edge; NULL if the test spans under four.
      - &best_year_share {name: best_year_share, description: "The share of the edge that it supplies."}
      - &best_day {name: best_day, description: "The day that adds most to the edge."}
      - &main_statistic {name: main_statistic, description: "The t statistic of the edge, over all periods."}
      - &without_best {name: without_best, description: "The same without best_day."}
      - &baseline_statistic
        name: baseline_statistic
        description: >-
          A further test against the baseline: Clark-West for magnitude, the gain on reversal for minute
          direction, the gain over DeLong's error for a ranking.
      - &first_price_statistic
        name: first_price_statistic
        description: >-
          The test at the other price: from entry for daily forecasts that bet against the last move, at
          once for minute money.
      - &score {name: score, description: "The hit rate without unchanged closes, R2, mean AUC or mean rank IC."}
      - &baseline {name: baseline, description: "What the effect is measured against."}
      - &cost_bps {name: cost_bps, description: "For money, the cost of a round trip that was assumed."}
      - &break_even_bps
        name: break_even_bps
        description: >-
          For money, the cost at which the effect is 0. Below 0, it loses even without costs.
      - &entry {name: entry, description: "The first price that could be had."}
      - &n_periods
        name: n_periods
        description: >-
          The periods that the test amounts to, counting overlapping outcomes once.
      - &period {name: period, description: "What one period is."}
      - &fewest_periods {name: fewest_periods, description: "The periods that a test needs."}
      - &trials_so_far
        name: trials_so_far
        description: >-
          Distinct tries of this kind of forecast on this ticker, in this run and all earlier ones.
      - &workspace_trials_so_far {name: workspace_trials_so_far, description: "The same over all tickers."}
      - &unjudged_as
        name: unjudged_as
        description: >-
          Why there is no verdict: baseline, leaky, price target, or no return for the magnitude of a signal
          or position.

  - name: minute_significance
    description: One row per minute run, ticker, learnt model and question, with the parts of its verdict.
    columns: &parts [
      *run_id, *ticker, *model, *is_baseline, *leaky, *simulated, *survivor_biased, *question, *verdict, *effect,
      *statistic, *p, *p_holm, *p_worse, *p_worse_holm, *family_size, *detectable, *too_good_to_be_true, *denied_by,
      *faded, *survives_trials, *later_share, *best_year, *best_year_share, *best_day, *main_statistic,
      *without_best, *baseline_statistic, *first_price_statistic, *score, *baseline, *cost_bps, *break_even_bps,
      *entry, *n_periods, *period, *fewest_periods, *trials_so_far, *workspace_trials_so_far, *unjudged_as,
      *question_in_words, *edge_in_words, *doubt_in_words, *missable_in_words,
    ]

  - name: revenue_significance
    description: One row per revenue run and model, with the parts of its verdict. The ticker is always `all firms`.
    columns: *parts

  - name: ranking_significance
    description: >-
      One row per ranking run, model and question, with the parts of its verdict. The ticker is always `all stocks`.
      The bar is 0, so `composite` is judged like any other model.
    columns: *parts

  - name: verdicts
    description: >-
      One row per run, ticker, model, horizon, seed and fold offset. Each verdict is skill, no evidence or worse,
      after Holm's correction at 5% over the whole run. It is NULL for a baseline, a leaky run or a price target.
    columns: [
      *run_id, *model, *too_good_to_be_true, *faded, *trials_so_far, *workspace_trials_so_far, *simulated, *ticker,
      *horizon, *seed, *fold_offset, *n, *n_tested, *is_baseline, *leaky, *survivor_biased, *cost_bps,
      *break_even_bps,
      &skills {name: skills, description: "The questions whose verdict is skill."},
      {name: direction, description: "Does it call the sign better than chance, and than the majority class?"},
      {name: magnitude, description: "Is its squared error below that of the historical mean?"},
      {name: money, description: "Does it gain after costs, from the first price that could be had?"},
      {name: detectable_edge, description: "The edge in hit rate that would be found about 80% of the time."},
      {name: detectable_r2, description: "The R2 that would be found about 80% of the time."},
      {name: detectable_alpha, description: "The yearly net gain that would be found about 80% of the time."},
      {name: direction_p_holm, description: "The one-sided p-value of a t test of the edge in direction, after Holm's correction."},
      {name: magnitude_p_holm, description: "The one-sided p-value of a t test and the Clark-West test of magnitude, whichever is weaker, after Holm's correction."},
      {name: money_p_holm, description: "The one-sided p-value of a t test of the gain after costs, after Holm's correction."},
      {name: sentence, description: "The row in plain words."},
    ]

  - name: minute_verdicts
    description: One row per minute run, ticker and learnt model. Each verdict is skill, no evidence or worse.
    columns: [
      *run_id, *model, *too_good_to_be_true, *faded, *trials_so_far, *workspace_trials_so_far, *simulated, *ticker,
      *is_baseline, *skills,
      {name: n_days, description: "Test days on which the close moved."},
      {name: direction, description: "Does it beat both the majority class and reversing the last move?"},
      {name: beats_reversal, description: "Does it beat reversing the last move?"},
      {name: money, description: "Does it gain after costs, both at once and a minute late?"},
      {name: detectable_edge, description: "The edge over the majority class that is found 80% of the time."},
      {name: direction_p_holm, description: "The one-sided p-value of a t test of the edge in direction, after Holm's correction."},
      {name: beats_reversal_p_holm, description: "The one-sided p-value of a t test by day against reversal, after Holm's correction."},
      {name: money_p_holm, description: "The one-sided p-value of a t test of the gain after costs, after Holm's correction."},
      {name: sentence, description: "The row in plain words."},
    ]

  - name: revenue_verdicts
    description: One row per revenue run and model.
    columns: [
      *run_id, *model, *too_good_to_be_true, *faded, *trials_so_far, *workspace_trials_so_far, *simulated,
      *is_baseline, *leaky,
      *ticker, *skills,
      {name: ranking, description: "Does it rank firms better than last year's growth does?"},
      {name: ranking_p_holm, description: "The one-sided p-value of a t test by cohort of the gain in AUC, after Holm's correction."},
      {name: sentence, description: "The row in plain words."},
    ]

  - name: ranking_verdicts
    description: >-
      One row per ranking run and model. Each verdict is skill, no evidence or worse, or biased for skill on data that
      favours survivors.
    columns: [
      *run_id, *model, *too_good_to_be_true, *faded, *trials_so_far, *workspace_trials_so_far, *simulated,
      *is_baseline, *leaky, *survivor_biased, *ticker, *skills,
      {name: ranking, description: "Is its mean rank IC above 0?"},
      {name: money, description: "Does its long-short portfolio gain after costs?"},
      {name: beyond_factors, description: "Has that portfolio an alpha? NULL without factors of this market."},
      {name: beats_composite, description: "Is its rank IC above 0 and above composite's? NULL if nothing was fitted."},
      {name: ranking_p_holm, description: "The one-sided p-value of a t test by cohort of the gain in AUC, after Holm's correction."},
      {name: money_p_holm, description: "The one-sided p-value of a t test of the gain after costs, after Holm's correction."},
      {name: beyond_factors_p_holm, description: "The one-sided p-value of a t test of alpha, after Holm's correction."},
      {name: beats_composite_p_holm, description: "The one-sided p-value of a paired t test of the gain on composite, after Holm's correction."},
      {name: n_dates, description: Decision dates tested. Each is one observation.},
      {name: detectable_rank_ic, description: The rank IC that would be found about 80% of the time.},
      {name: detectable_return, description: The net return a year that would be found about 80% of the time.},
      {name: detectable_alpha, description: The alpha a year that would be found about 80% of the time.},
      {name: gain_over_composite, description: "The model's mean rank IC less that of composite, on the same dates."},
      {name: sentence, description: "The row in plain words."},
    ]

  - name: tallies
    description: >-
      One row per question and daily run, ticker of it, or model and horizon of it: its verdicts, counted.
      Baselines are left out.
    columns: [
      *run_id,
      &one_ticker {name: ticker, description: The symbol; NULL in a row about all of them.},
      &one_model {name: model, description: The model; NULL in a row about all of them.},
      &one_horizon {name: horizon, description: The horizon; NULL in a row about all of them.},
      *question,
      &tickers {name: tickers, description: Tickers that were asked the question.},
      &tries {name: tries, description: Verdicts given.},
      &tested {name: tested, description: Tries with a p-value.},
      &mean_detectable {name: detectable, description: The mean of the edges that the tests could have found.},
      &skill {name: skill, description: Verdicts of skill.},
      &tickers_with_skill {name: tickers_with_skill, description: Tickers with a verdict of skill.},
      &worse {name: worse, description: Verdicts of worse.},
      &biased {name: biased, description: "Verdicts of biased, which only the ranking study gives."},
      &n_faded {name: faded, description: Verdicts of skill that has faded.},
      &lost_to_trials {name: lost_to_trials, description: Verdicts of skill that do not survive the earlier tries.},
      &n_too_good {name: too_good, description: Scores that are too good to be true.},
      &untested {name: untested, description: "Tries with no test, or too few periods for one."},
      &rival {name: rival, description: "A baseline that denied a verdict of skill, if any did."},
      &median_cost {name: cost_bps, description: "The median cost of a round trip, in basis points."},
      &break_even_of_all {name: break_even_of_all, description: "The median break-even cost, in basis points."},
      &break_even_of_skill {name: break_even_of_skill, description: That median among the verdicts of skill.},
      *leaky, *simulated, *survivor_biased,
    ]

  - name: minute_tallies
    description: One row per question and minute run, ticker or model of it, as in metrics.tallies.
    columns: &tallies [
      *run_id, *one_ticker, *one_model, *question, *tickers, *tries, *tested, *mean_detectable, *skill,
      *tickers_with_skill, *worse, *biased, *n_faded, *lost_to_trials, *n_too_good, *untested, *rival, *median_cost,
      *break_even_of_all, *break_even_of_skill, *leaky, *simulated, *survivor_biased,
    ]

  - name: revenue_tallies
    description: One row per question and revenue run, `all firms` or model of it, as in metrics.tallies.
    columns: *tallies

  - name: ranking_tallies
    description: One row per question and ranking run, `all stocks` or model of it, as in metrics.tallies.
    columns: *tallies

  - name: headlines
    description: One row per daily run, per ticker of it, and per model and horizon of it, with the answer in a line.
    columns:
      - *run_id
      - *one_ticker
      - *one_model
      - *one_horizon
      - &headline {name: headline, description: "What was found, and whether it pays its costs."}
      - &tone {name: tone, description: "good, plain, warn or bad."}
      - &subject {name: subject, description: "The ticker or the model, in words."}

  - name: minute_headlines
    description: One row per minute run, per ticker and per model of it, with the answer in a line.
    columns: &headlines [*run_id, *one_ticker, *one_model, *headline, *tone, *subject]

  - name: ranking_headlines
    description: One row per ranking run, for `all stocks` and per model, with the answer in a line.
    columns: *headlines

  - name: revenue_headlines
    description: One row per revenue run, for `all firms` and per model, with the answer in a line.
    columns: *headlines

  - name: volatility_significance
    description: >-
      One row per volatility run, ticker, horizon, seed, fold offset and model but the historical mean, with the parts
      of its verdict. beats_baselines is Diebold and Mariano's test of QLIKE; beats_mean tests the covariance of
      forecasts with the ranks of the outcomes, and needs a lower QLIKE too.
    columns: [
      *horizon, *seed, *fold_offset,
      *run_id, *ticker, *model, *is_baseline, *leaky, *simulated, *survivor_biased, *question, *verdict, *effect,
      *statistic, *p, *p_holm, *p_worse, *p_worse_holm, *family_size, *detectable, *too_good_to_be_true, *denied_by,
      *faded, *survives_trials, *later_share, *best_year, *best_year_share, *best_day, *main_statistic,
      *without_best, *baseline_statistic, *first_price_statistic, *score, *baseline, *cost_bps, *break_even_bps,
      *entry, *n_periods, *period, *fewest_periods, *trials_so_far, *workspace_trials_so_far, *unjudged_as,
      *question_in_words, *edge_in_words, *doubt_in_words, *missable_in_words,
    ]

  - name: volatility_verdicts
    description: One row for each of volatility_significance. Each verdict is skill, no evidence or worse.
    columns: [
      *run_id, *ticker, *model, *horizon, *seed, *fold_offset, *too_good_to_be_true, *faded, *trials_so_far,
      *workspace_trials_so_far, *simulated, *is_baseline, *skills,
      {name: beats_mean, description: "Of EWMA, GARCH and HAR: is its QLIKE below that of the historical mean?"},
      {name: beats_baselines, description: "Of any other model: is its QLIKE below that of all four?"},
      {name: beats_mean_p_holm, description: "The one-sided p-value of a t test against the historical mean, after Holm's correction."},
      {name: beats_baselines_p_holm, description: "The one-sided p-value of the weakest Diebold-Mariano test against a baseline, after Holm's correction."},
      {name: sentence, description: "The row in plain words."},
    ]

  - name: volatility_tallies
    description: One row per question and volatility run, ticker, or model and horizon of it, as in metrics.tallies.
    columns: [
      *one_horizon,
      *run_id, *one_ticker, *one_model, *question, *tickers, *tries, *tested, *mean_detectable, *skill,
      *tickers_with_skill, *worse, *n_faded, *lost_to_trials, *n_too_good, *untested, *rival, *median_cost,
      *break_even_of_all, *break_even_of_skill, *leaky, *simulated, *survivor_biased,
    ]

  - name: volatility_headlines
    description: One row per volatility run, per ticker of it, and per model and horizon, with the answer in a line.
    columns: [*run_id, *one_ticker, *one_model, *one_horizon, *headline, *tone, *subject]

  - name: search_significance
    description: One row per run that scored ten or more variants, with the parts of the verdict on the best of them.
    columns: *parts

  - name: search_verdicts
    description: One row per run that scored ten or more variants, about the best of them.
    columns: [
      *run_id, *ticker, *model, *too_good_to_be_true, *faded, *trials_so_far, *workspace_trials_so_far, *simulated,
      *is_baseline, *skills,
      {name: money, description: "Does it gain after costs by more than the best of so many would by luck?"},
      {name: money_p_holm, description: "The p-value behind money, from Hansen's SPA test over the search."},
      {name: variants, description: How many the file has.},
      {name: sharpe, description: "The yearly Sharpe ratio of its gain over holding its mean position, after costs."},
      {name: spa_p, description: "The p-value of Hansen's test of superior predictive ability, that no variant gains."},
      {name: deflated_sharpe, description: "The chance that its true Sharpe ratio is above the best of so many unrelated, worthless ones."},
      {name: overfitting, description: "The probability of back-test overfitting: how often the best in one half of the days is in the worse half of the variants in the other."},
      {name: sentence, description: "The row in plain words."},
    ]

  - name: search_tallies
    description: The verdict of search_significance, counted as in metrics.tallies.
    columns: *tallies

  - name: search_headlines
    description: The answer of search_significance in a line, as in metrics.headlines.
    columns: *headlines
