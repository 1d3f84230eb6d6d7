models:
  - name: trade_series
    description: >-
      One row per run, ticker, model, horizon, seed and fold offset, with its steps as lists in time order.
      The other views of this folder trade on it.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &ticker {name: ticker, description: "{{ doc('metric_ticker') }}"}
      - &horizon {name: horizon, description: "{{ doc('metric_horizon') }}"}
      - &seed {name: seed, description: "{{ doc('metric_seed') }}"}
      - &fold_offset {name: fold_offset, description: "{{ doc('metric_fold_offset') }}"}
      - &model {name: model, description: "{{ doc('metric_model') }}"}
      - {name: has_opens, description: True if any day has a real opening price.}
      - {name: dates, description: The day on which each step of metrics.common_steps ends.}
      - {name: market, description: The simple return of holding through the period.}
      - {name: overnight, description: The simple return up to the first open; the whole period's where there is no open.}
      - {name: long_shares, description: "The share of the forecasts still running that are above 0. Each is one portfolio."}
      - {name: run_cost_bps, description: The run's setting cost_bps.}
      - &periods_a_year {name: periods_a_year, description: "The steps in a year: 252, 365 or 52 for the usual bars."}

  - name: economics
    description: >-
      One row per run, ticker, model, horizon, seed, fold offset and strategy: trading on the forecast's sign from
      the close of feature_date, net of costs. Cash earns nothing, and borrowing shares is free.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - {name: n_tested, description: The steps traded.}
      - *periods_a_year
      - &strategy {name: strategy, description: long_flat or long_short.}
      - &alpha {name: alpha, description: The yearly intercept of net returns on buy-and-hold.}
      - &alpha_t {name: alpha_t, description: "The Newey-West t statistic of alpha; NULL if the position never changes."}
      - &alpha_p {name: alpha_p, description: "The one-sided p-value of the Newey-West t test that alpha is 0. Uncorrected."}
      - {name: alpha_se, description: "The Newey-West standard error of alpha."}
      - {name: alpha_lower, description: alpha less two standard errors.}
      - {name: alpha_upper, description: alpha plus two standard errors.}
      - {name: alpha_t_plain, description: "The ordinary least-squares t statistic of alpha."}
      - {name: alpha_next_open, description: Alpha if each trade waits for the next open; NULL without real opens.}
      - {name: beta, description: The slope on buy-and-hold.}
      - {name: sharpe, description: The yearly Sharpe ratio of net returns.}
      - {name: buy_and_hold_sharpe, description: That of holding throughout.}
      - name: deflated_sharpe
        description: The probability that the Sharpe ratio is above the luckiest of the run's tries. Drift alone can lift it.
      - {name: max_drawdown, description: "The largest fall from a peak, as a share of it."}
      - {name: exposure, description: The mean position.}
      - {name: turnover, description: Units of position bought and sold a year.}
      - {name: annual_return, description: "The mean net return, times the periods in a year."}
      - {name: buy_and_hold_return, description: "The yearly return of holding throughout, before costs."}
      - &cost_bps
        name: cost_bps
        description: The cost of a round trip. Half is charged for each unit of change in position.

  - name: equity
    description: >-
      One row per row of metrics.economics and step.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *strategy
      - {name: target_date, description: "{{ doc('metric_target_date') }}"}
      - {name: equity, description: "What 1 has grown to, net of costs."}
      - {name: buy_and_hold, description: What 1 has grown to if simply held.}
      - {name: drawdown, description: "The fall of equity from its peak so far, as a share of it."}
      - {name: position, description: "From 1, long, to -1, short, through the step that ends on target_date."}
      - {name: net_return, description: The period's simple return after costs.}
      - {name: market_return, description: The period's simple return of holding.}

  - name: cost_stress
    description: >-
      One row per run, ticker, model, horizon, seed, fold offset, cost and lag, for long_flat.
    columns:
      - *run_id
      - *ticker
      - *horizon
      - *seed
      - *fold_offset
      - *model
      - *cost_bps
      - *alpha
      - *alpha_t
      - *alpha_p
      - {name: lag, description: "1 if each trade acts on the forecast before, else 0."}
      - name: break_even_bps
        description: The round-trip cost at which alpha is 0; NULL if there is none even without costs.
