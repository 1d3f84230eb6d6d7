models:
  - name: ranking_equity
    description: "One row per ranking run, model, portfolio and holding period."
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - &model {name: model, description: "The model, or the signal."}
      - &portfolio
        name: portfolio
        description: >-
          long_short is long the top fifth and short the bottom one. top_fifth and top_k are long only, and all_stocks
          is their benchmark. Weights are equal at each rebalance.
      - &decision_date {name: decision_date, description: The day at whose close the stocks were chosen.}
      - {name: exit_date, description: The day at whose close the holding period ends.}
      - {name: n_held, description: "Stocks held, long or short."}
      - {name: n_stuck, description: Those that were kept because they could not be traded.}
      - {name: turnover, description: "The share of each side replaced at entry, against the drifted weights."}
      - {name: gross_return, description: "The period's return before costs."}
      - {name: cost, description: "Half the cost of a round trip, on all that is bought or sold."}
      - {name: net_return, description: The return after costs.}
      - {name: active_return, description: "The net return less that of all stocks; for long-short, the net return itself."}
      - {name: active_gross_return, description: The active return before costs.}
      - {name: active_traded, description: "Bought plus sold, as a share of capital, less the benchmark's."}
      - name: stressed_active_return
        description: The active return if every stock that vanished with no delisting return had lost 30% more.
      - {name: equity, description: "What 1 has grown to by exit_date, after costs."}
      - {name: drawdown, description: Its fall from the highest so far.}

  - name: ranking_portfolios
    description: "One row per ranking run, model and portfolio. Returns are means, a year, with no cost of borrowing."
    columns:
      - *run_id
      - *model
      - *portfolio
      - &n_dates {name: n_dates, description: Holding periods.}
      - {name: n_held, description: "The mean number of stocks held, long or short."}
      - {name: n_stuck, description: "Holdings that could not be traded, summed over the dates."}
      - {name: turnover, description: The mean share of each side that is replaced at a rebalance.}
      - {name: gross_return, description: The return a year before costs.}
      - {name: cost, description: What trading costs a year.}
      - {name: net_return, description: The return a year after costs.}
      - &active_return
        name: active_return
        description: "The net return a year less that of all_stocks; for long_short, the net return itself."
      - &stressed
        name: stressed_active_return
        description: The return if every stock that vanished with no delisting return had lost 30% more (Shumway, 1997).
      - {name: active_return_t, description: "The t statistic of the mean active return, not corrected for other trials."}
      - {name: volatility, description: "The standard deviation of the net return, a year."}
      - {name: sharpe, description: "The active return over its own volatility: for a long portfolio, the information ratio."}
      - {name: max_drawdown, description: "The largest fall of its equity from a peak, measured at rebalances."}
      - {name: cost_bps, description: "The cost of a round trip, in basis points."}
      - {name: break_even_bps, description: The cost of a round trip at which the active return is 0.}

  - name: ranking_delisting_stress
    description: "One row per ranking run, model and portfolio: what unknown delisting returns could do to it."
    columns: [
      *run_id, *model, *portfolio, *active_return, *stressed,
      {name: n_vanished, description: Ranked stocks whose prices ended within a holding period.},
      {name: n_stressed, description: Those with no delisting return. Takeovers are among them.},
      {name: change, description: The stressed return less the other.},
    ]

  - name: ranking_holdings
    description: "One row per ranking run, model, portfolio (long_short or top_k), decision date and stock held."
    columns: [
      *run_id, *model, *portfolio, *decision_date,
      {name: ticker, description: "{{ doc('metric_ticker') }}"},
      {name: weight, description: Its share of capital at entry; below 0 if sold short.},
      {name: is_new, description: True if it was not held on that side before.},
      {name: is_stuck, description: True if it is kept because it could not be traded.},
      {name: sector, description: "The stock's sector in the universe file."},
      {name: outcome, description: Its return from entry to exit; NULL until then.},
      {name: contribution, description: "Weight times outcome. These add up to the portfolio's gross return."},
    ]

  - name: ranking_factor_exposures
    description: >-
      One row per ranking run, model, portfolio and factor, and one for the alpha: least squares of the active return
      after costs on the factors' returns over the same holding periods. No rows without factors of this market.
    columns: [
      *run_id, *model, *portfolio, *n_dates,
      {name: factor, description: "alpha, market, size, value, profitability, investment or momentum."},
      {name: coefficient, description: "The alpha, a year, or the beta."},
      {name: se, description: "Its standard error, robust to heteroskedasticity (HC1)."},
      {name: t, description: The coefficient over that error.},
      {name: r2, description: "The share of the portfolio's variance that the factors explain."},
    ]
