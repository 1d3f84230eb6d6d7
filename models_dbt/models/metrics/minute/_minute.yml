models:
  - name: minute_accuracy
    description: >-
      One row per minute run, ticker and model, on the test minutes whose close moved. Standard errors are
      clustered by day.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - &n {name: n, description: Test minutes whose close moved.}
      - &n_days {name: n_days, description: Test days with such a minute.}
      - &accuracy {name: accuracy, description: The share of those moves that were called rightly.}
      - &accuracy_se {name: accuracy_se, description: "The standard error of the accuracy, clustered by day."}
      - &accuracy_lower {name: accuracy_lower, description: Accuracy less two standard errors.}
      - &accuracy_upper {name: accuracy_upper, description: Accuracy plus two standard errors.}
      - &majority_rate {name: majority_rate, description: The accuracy of always naming the test's commoner direction.}
      - &over_majority {name: edge_over_majority, description: Accuracy less majority_rate.}
      - &over_majority_se {name: edge_over_majority_se, description: The standard error of that paired difference.}
      - &over_reversal {name: edge_over_reversal, description: Accuracy less that of reversing the last move.}
      - &over_reversal_se {name: edge_over_reversal_se, description: The standard error of that paired difference.}
      - &precision {name: precision, description: The share of calls of a rise that were right.}
      - &recall {name: recall, description: The share of rises that were called.}
      - &f1 {name: f1, description: The harmonic mean of precision and recall.}
      - &log_loss {name: log_loss, description: The mean cross-entropy of p_up. A coin scores 0.6931.}
      - &log_loss_se {name: log_loss_se, description: "The standard error of the log loss, clustered by day."}
      - &auc {name: auc, description: The chance that a rise got a higher p_up than a fall.}
      - &n_unchanged {name: n_unchanged, description: "Test minutes whose close did not move, which are not in n."}
      - &unchanged_called_up {name: unchanged_called_up, description: The share of those for which a rise was called.}
      - &simulated {name: simulated, description: "{{ doc('metric_simulated') }}"}

  - name: minute_by_time
    description: One row per minute run, ticker, model and half hour of the session, with the measures of minute_accuracy.
    columns:
      - {name: from_minute, description: Minutes from the opening to the start of the half hour.}
      - *run_id
      - *ticker
      - *model
      - *n
      - *n_days
      - *accuracy
      - *accuracy_se
      - *accuracy_lower
      - *accuracy_upper
      - *majority_rate
      - *over_majority
      - *over_majority_se
      - *over_reversal
      - *over_reversal_se
      - *precision
      - *recall
      - *f1
      - *log_loss
      - *log_loss_se
      - *auc
      - *n_unchanged
      - *unchanged_called_up
      - *simulated

  - name: minute_calibration
    description: One row per minute run, ticker, model and band of p_up, two points wide.
    columns:
      - *run_id
      - *ticker
      - *model
      - *n
      - {name: p_from, description: The lower end of the band.}
      - {name: mean_p_up, description: The mean forecast probability in it.}
      - {name: up_rate, description: The share of those moves that were rises.}
      - {name: up_rate_se, description: "The standard error of up_rate, clustered by day."}

  - name: minute_economics
    description: >-
      One row per minute run, ticker and model: long or short on every call, from the close that made it and
      again from one minute later. Standard errors are clustered by day.
    columns:
      - *run_id
      - *ticker
      - *model
      - {name: n, description: "Calls, each a trade held for one minute. Unchanged closes are included."}
      - {name: round_trips, description: Positions opened and closed. Equal calls in a row hold one position.}
      - {name: gain_bps, description: "The mean gain a call, before costs."}
      - {name: break_even_bps, description: "The cost of a round trip that would take the whole gain, net of the market's drift."}
      - {name: net_bps, description: "The mean gain a call, less costs and less what its mean position earned from drift."}
      - {name: net_bps_se, description: "The standard error of net_bps, clustered by day."}
      - {name: delayed_gain_bps, description: gain_bps with every trade a minute late.}
      - {name: delayed_break_even_bps, description: break_even_bps with every trade a minute late.}
      - {name: delayed_net_bps, description: net_bps with every trade a minute late.}
      - {name: delayed_net_bps_se, description: "The standard error of delayed_net_bps, clustered by day."}
      - {name: cost_bps, description: What a round trip is charged.}
      - {name: spread_bps, description: "Roll's estimate of the spread, from the days before the test."}
