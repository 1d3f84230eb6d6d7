models:
  - name: live_forecasts
    description: One row per ticker, model, horizon and target_date that a refresh forecast, with its outcome so far.
    columns:
      - { name: run_id, description: The refresh that recorded it. }
      - &ticker { name: ticker, description: "{{ doc('metric_ticker') }}" }
      - &model { name: model, description: "{{ doc('metric_model') }}" }
      - &horizon { name: horizon, description: "{{ doc('metric_horizon') }}" }
      - { name: feature_date, description: "{{ doc('metric_feature_date') }}" }
      - { name: target_date, description: "{{ doc('metric_target_date') }}" }
      - name: status
        description: scored; waiting for the bar that ends its horizon, which a halt puts off; or late, if recorded after the next open, and never scored.
      - { name: y_pred, description: The forecast log return. }
      - { name: y_true, description: The log return that followed; NULL unless scored. }
      - { name: price, description: "The implied price, on the basis of the day of the forecast." }
      - { name: p_up, description: "The forecast probability of a rise, from classifiers." }
      - { name: y_lower, description: The lower end of the 95% interval. }
      - { name: y_upper, description: The upper end of the 95% interval. }
      - { name: benchmark, description: The mean of every target known on feature_date. }
      - { name: recorded_at, description: When the forecast was stored. }
      - { name: configuration, description: "A hash of the model, its features, seed and folds." }
      - &is_baseline { name: is_baseline, description: "{{ doc('metric_is_baseline') }}" }
      - &simulated { name: simulated, description: True if the ticker's bars are made up. }

  - name: live_record
    description: >
      One row per ticker, model and horizon: the forecasts that were recorded before their outcome existed, scored as
      bars arrive, beside the newest back-test of the same configuration.
    columns:
      - *ticker
      - *model
      - *horizon
      - { name: n_forecasts, description: Forecasts recorded. }
      - { name: n_scored, description: "Those that were in time and have an outcome. Only they enter the figures." }
      - { name: n_waiting, description: Those that were in time and have no outcome yet. }
      - { name: n_late, description: Those recorded after the next open. }
      - { name: hit_rate, description: The share whose direction was right. }
      - { name: majority_rate, description: The share that always calling the commoner direction got right. }
      - { name: hit_rate_se, description: "The standard error of a coin's hit rate on as many outcomes that do not overlap." }
      - { name: r2_oos, description: The R2 against the historical mean as it stood at each forecast. }
      - { name: coverage, description: The share of outcomes inside the 95% interval. }
      - { name: first_date, description: The first day forecast. }
      - { name: last_date, description: The last day forecast. }
      - { name: n_configurations, description: "How many settings of the model the record pools." }
      - *is_baseline
      - *simulated
      - { name: backtest_run_id, description: The newest daily run of the newest configuration that did not leak. }
      - { name: backtest_n, description: Days in that run's walk-forward record. }
      - { name: backtest_hit_rate, description: "The hit rate of the back-test." }
      - { name: backtest_majority_rate, description: "The majority rate of the back-test." }
      - { name: backtest_r2_oos, description: "The out-of-sample R2 of the back-test." }

  - name: live_rankings
    description: "One row per model, rebalance and decision date: the first list that was made for it, and how it did."
    columns:
      - {name: run_id, description: The ranking run that recorded it. Its stocks are in results.live_rankings.}
      - &ranker {name: model, description: "The model, or the signal."}
      - &rebalance {name: rebalance, description: "monthly, weekly or daily."}
      - {name: decision_date, description: The day at whose close the stocks were ranked.}
      - {name: entry_date, description: The day at whose close they are bought.}
      - {name: exit_date, description: The day at whose close they are sold.}
      - {name: recorded_at, description: When it was stored.}
      - {name: configuration, description: A hash of the model and its settings.}
      - &made_up {name: simulated, description: "{{ doc('metric_simulated') }}"}
      - {name: n_stocks, description: Stocks on the list.}
      - name: status
        description: >-
          late if it was stored at or after the close of entry_date; waiting until four in five of its stocks have the
          bar of exit_date; then scored.
      - {name: n_scored, description: "The stocks of the list that could be bought."}
      - {name: rank_ic, description: "Spearman's correlation of their scores and returns."}

  - name: live_ranking_record
    description: "One row per model and rebalance: its recorded lists, beside the back-test that made the newest."
    columns:
      - *ranker
      - *rebalance
      - *made_up
      - {name: n_lists, description: Lists on record.}
      - {name: n_scored, description: Those that were stored in time and have outcomes.}
      - {name: n_waiting, description: Those that were stored in time and have none yet.}
      - {name: n_late, description: "Those that were stored once their outcome had begun, and are not counted."}
      - {name: rank_ic, description: The mean rank IC of the scored lists.}
      - {name: rank_ic_se, description: "The standard error of the mean rank IC."}
      - {name: first_date, description: The first decision date.}
      - {name: last_date, description: The last.}
      - {name: n_configurations, description: The different settings of the model that the record pools.}
      - {name: backtest_run_id, description: The run that recorded the newest list.}
      - {name: backtest_rank_ic, description: "The mean rank IC of the back-test; NULL once that run is pruned."}
