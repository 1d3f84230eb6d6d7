models:
  - name: ranking_runs
    description: One row per ranking run, with the settings that its views need.
    columns:
      - &run_id {name: run_id, description: "{{ doc('metric_run_id') }}"}
      - {name: rebalance, description: "monthly, weekly or daily."}
      - {name: period, description: "What one holding period is: a month, a week or a day."}
      - {name: lag, description: Trading days from a decision to its trades.}
      - {name: neutral, description: "sector if stocks were ranked within their sectors, else none."}
      - &cost_bps {name: cost_bps, description: "The cost of a round trip, in basis points."}
      - {name: top_k, description: The stocks that the portfolio top_k holds.}
      - {name: buffer, description: "It keeps a stock until that falls out of the top k * (1 + buffer)."}
      - {name: periods_a_year, description: 365.25 over the mean calendar days of a holding period.}
      - {name: newest_date, description: The last decision date.}

  - name: ranking_by_date
    description: >-
      One row per ranking run, model and decision date with outcomes. A stock with no score, or that could not be
      traded, is left out. A date needs 10 stocks whose scores differ.
    columns:
      - *run_id
      - &model {name: model, description: "The model, or the signal."}
      - &decision_date {name: decision_date, description: The day at whose close the stocks were ranked.}
      - {name: n_stocks, description: Tradable stocks with a score.}
      - {name: rank_ic, description: "Spearman's correlation of score and outcome."}
      - {name: sector_rank_ic, description: "The rank IC within each sector of 5 stocks or more, weighted by its stocks."}
      - {name: ic, description: "Pearson's correlation of score and outcome."}
      - {name: spread, description: "The top fifth's mean return less the bottom fifth's, before costs."}

  - name: ranking_summary
    description: One row per ranking run and model. Money is that of the long-short portfolio.
    columns:
      - *run_id
      - *model
      - {name: first_date, description: The first decision date tested.}
      - {name: last_date, description: The last one with outcomes.}
      - &n_dates {name: n_dates, description: Decision dates tested. Each is one observation.}
      - &n_stocks {name: n_stocks, description: The mean number of stocks on a date.}
      - &rank_ic {name: rank_ic, description: "The mean over dates of Spearman's correlation of score and outcome."}
      - &rank_ic_t {name: rank_ic_t, description: "The t statistic of that mean, not corrected for other trials."}
      - &rank_ic_se {name: rank_ic_se, description: "The standard error of the mean rank IC."}
      - {name: sector_rank_ic, description: The mean rank IC within sectors; NULL if the universe has none.}
      - {name: sector_rank_ic_t, description: The t statistic of that mean.}
      - {name: ic, description: "The mean over dates of Pearson's correlation of score and outcome."}
      - {name: share_positive, description: The share of dates with a rank IC above 0.}
      - &spread {name: spread, description: "The top fifth's return less the bottom fifth's, a year, before costs."}
      - {name: turnover, description: The share of each side that is replaced at a rebalance.}
      - {name: net_return, description: "The mean return a year after costs, on capital that is once long and once short."}
      - {name: sharpe, description: That return over its volatility.}
      - {name: max_drawdown, description: The largest fall of its equity from a peak.}
      - *cost_bps
      - {name: break_even_bps, description: "The cost of a round trip at which it earns 0. Below 0, it loses without costs."}
      - {name: alpha, description: "The return a year, after costs, that the factors do not explain; NULL without factors."}
      - {name: alpha_t, description: "The t statistic of the alpha, with HC1 errors."}
      - {name: place, description: "The place among the run's models by rank_ic_t, from 1."}
      - {name: is_baseline, description: "True for composite, which fitted models are compared with."}
      - {name: leaky, description: "{{ doc('metric_leaky') }}"}
      - {name: simulated, description: "{{ doc('metric_simulated') }}"}
      - {name: survivor_biased, description: "{{ doc('metric_survivor_biased') }}"}

  - name: ranking_by_year
    description: "One row per ranking run, model and year of the decision dates."
    columns: [
      *run_id, *model, *n_dates, *n_stocks, *rank_ic, *rank_ic_t, *rank_ic_se, *spread,
      &year {name: year, description: The year of the decision dates.},
      {name: net_return, description: "The long-short portfolio's compounded return over those dates, after costs."},
    ]

  - name: ranking_by_sector
    description: "One row per ranking run, model and sector: the rank IC among its stocks, on dates with 5 or more."
    columns: [
      *run_id, *model, *n_dates, *n_stocks, *rank_ic, *rank_ic_t, *rank_ic_se,
      &sector {name: sector, description: The sector in the universe file.},
    ]

  - name: ranking_by_liquidity
    description: >-
      One row per ranking run, model and third of each date's stocks by dollar volume. Ranks are those among all
      stocks, and are correlated within the third.
    columns: [
      *run_id, *model, *n_dates, *n_stocks, *rank_ic, *rank_ic_t, *rank_ic_se,
      {name: liquidity, description: "least traded, middle or most traded, by the 63 days to the decision."},
    ]

  - name: ranking_decay
    description: >-
      One row per ranking run, model and delay: the correlation of a date's score ranks with the outcome ranks of one
      later holding period, over the stocks that are in both.
    columns: [
      *run_id, *model, *n_dates, *n_stocks, *rank_ic, *rank_ic_t, *rank_ic_se,
      {name: delay, description: "Holding periods by which the outcome is later: 0, 1, 2, 3, 6 or 12."},
    ]

  - name: ranking_quantiles
    description: "One row per ranking run, model and fifth of the stocks by score, in equal weights, before costs."
    columns: [
      *run_id, *model, *n_dates, *n_stocks,
      {name: fifth, description: "From 1, the lowest scores, to 5. Equal scores share a fifth."},
      {name: annual_return, description: Its mean return a year.},
      {name: excess_return, description: "The same, less that of all stocks with a score."},
      {name: excess_return_se, description: The standard error of the excess return.},
      {name: share_new, description: The mean share of its stocks that were not in it a period earlier.},
    ]

  - name: ranking_list
    description: "One row per ranking run, model and stock with a score on the newest decision date, best first."
    columns: [
      *run_id, *model, *decision_date, *sector,
      {name: rank, description: "The stock's place, from 1. Equal scores share a place."},
      {name: ticker, description: "{{ doc('metric_ticker') }}"},
      {name: score, description: "Higher is expected to earn more. It is no forecast of the return itself."},
      {name: n_stocks, description: Stocks on the list.},
      {name: top_k, description: "buy or hold, if the portfolio top_k has the stock; else NULL."},
      {name: reasons, description: "The features that raise and lower its score most, and where it stands on each."},
    ]

  - name: ranking_terms
    description: "One row per ranking run, model and question, with the series that its verdict tests."
    columns: [
      *run_id, *model,
      {name: question, description: "ranking, money, beyond_factors or beats_composite."},
      {name: days, description: The decision dates.},
      {name: terms, description: "On each, the rank IC, the net return, its part in the alpha, or the gain in rank IC."},
      {name: score, description: The mean rank IC.},
      {name: baseline, description: What the terms are measured against.},
      {name: n_estimated, description: "Coefficients estimated, which the degrees of freedom lose."},
      {name: stock_variance, description: "For rank ICs, what clustering by stock adds to the variance of their sum."},
      {name: baseline_statistic, description: "For beats_composite, the t statistic of the model's own rank IC."},
      {name: break_even_bps, description: "For money, the cost of a round trip at which it earns 0."},
    ]

  - name: ranking_coverage
    description: "One row per ranking run and year, if the universe has membership dates."
    columns: [
      *run_id,
      {name: year, description: The calendar year.},
      {name: member_days, description: "Members of the universe, summed over the trading days."},
      {name: priced_days, description: Those with a usable bar.},
      {name: share_priced, description: "Their share. Under 90% over the whole run, it favours survivors."},
    ]

  - name: ranking_feature_coverage
    description: "One row per ranking run, feature and year, and one over all years."
    columns: [
      *run_id,
      {name: feature, description: "The feature's column."},
      {name: year, description: The year of the decision dates; NULL for all years.},
      {name: coverage, description: The share of the ranked stocks that have a value.},
      {name: among_leavers, description: That share among stocks that later leave the universe.},
      {name: among_stayers, description: "Among those that stay. If it is much higher, having a value gives away the future."},
    ]

  - name: ranking_untradable
    description: "One row per ranking run and year tested. Stocks are summed over its decision dates."
    columns: [
      *run_id, *year, *n_dates,
      {name: n_ranked, description: Stocks ranked.},
      {name: n_no_bar, description: Those with no bar on the day of the trade.},
      {name: n_halted, description: Those that were halted.},
      {name: n_at_limit, description: Those locked at a price limit.},
      {name: n_vanished, description: "Those whose prices ended within the holding period, sold at their last close."},
      {name: n_delisting_returns, description: Those of the vanished whose delisting return is known and counted.},
      {name: share_untradable, description: "The share with no bar, halted or at a limit. None is bought or sold."},
    ]
