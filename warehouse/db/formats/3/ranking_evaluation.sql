-- One row per ranking run and year, if the universe has membership dates.
create table results.ranking_member_days (
    run_id varchar not null, -- The run.
    year integer not null, -- The calendar year.
    member_days bigint not null, -- Members of the universe, summed over the decision dates.
    priced_days bigint not null -- Those with a price.
);

-- One row per ranking run and decision date: its holding period, and the stocks that could not be traded.
create table results.ranking_periods (
    run_id varchar not null, -- The run.
    decision_date date not null, -- The day at whose close the stocks were ranked.
    entry_date date, -- The day at whose close they are bought.
    exit_date date, -- The day at whose close they are sold. NULL until their outcomes are known.
    n_ranked integer not null, -- Stocks ranked.
    n_no_bar integer not null, -- Those with no bar at entry.
    n_halted integer not null, -- Those halted at entry.
    n_at_limit integer not null, -- Those locked at a price limit at entry.
    n_vanished integer not null, -- Those whose prices end before exit.
    n_delisting_returns integer not null -- Those of the vanished that have a delisting return.
);

-- One row per ranking run, model, decision date with outcomes, and group of at least 5 stocks.
create table results.ranking_correlations (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    decision_date date not null, -- The day at whose close the scores were known.
    split varchar not null, -- How the stocks are grouped: all, sector, liquidity or delay.
    part varchar, -- The sector, the third by dollar volume, or the periods by which the outcome is later.
    n_stocks integer not null, -- Tradable stocks with a score and an outcome.
    rank_ic double not null, -- The correlation of the ranks of score and outcome.
    ic double -- Where split is all, the correlation of score and outcome themselves.
);

-- One row per ranking run and model.
create table results.ranking_stock_variances (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    variance double not null, -- What the same stocks, ranked alike on many dates, add to that of the rank ICs' sum.
    gain_variance double not null -- The same, for the sum of its gains in rank IC over composite, if there is one.
);

-- One row per ranking run, model, decision date with outcomes, and fifth of the stocks by score.
create table results.ranking_fifths (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    decision_date date not null, -- The day at whose close the scores were known.
    fifth integer not null, -- From 1, the lowest scores, to 5. Equal scores share a fifth.
    n_stocks integer not null, -- Tradable stocks in it.
    n_new integer not null, -- Those that were not in it on the decision date before.
    outcome double not null -- Their mean return.
);

-- One row per ranking run, model, portfolio and decision date with outcomes.
create table results.ranking_returns (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    portfolio varchar not null, -- long_short, top_fifth, top_k, or all_stocks, the benchmark of the last two.
    decision_date date not null, -- The day at whose close its stocks were chosen.
    n_held integer not null, -- Stocks held, long or short.
    n_stuck integer not null, -- Those that were kept because they could not be traded.
    traded double not null, -- Bought plus sold at entry, against the drifted weights, as a share of capital.
    gross_return double not null, -- From entry to exit, before costs.
    vanished_value double not null -- What it got, as a share of capital, for stocks gone with no delisting return.
);

-- One row per ranking run, model, portfolio (long_short or top_k), decision date and stock held.
create table results.ranking_holdings (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    portfolio varchar not null, -- long_short or top_k.
    decision_date date not null, -- The day at whose close its stocks were chosen.
    ticker varchar not null, -- The stock.
    weight float not null, -- Its share of capital at entry; below 0 if sold short.
    is_new boolean not null, -- True if it was not held on that side before.
    is_stuck boolean not null -- True if it is kept because it could not be traded.
);

-- One row per ranking run, model and portfolio, regressed on the factors that were loaded at the time.
create table results.ranking_regressions (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    portfolio varchar not null, -- long_short, or top_fifth or top_k less all_stocks; after costs.
    factors varchar[] not null, -- The factors.
    betas double[] not null, -- The slope on each.
    beta_errors double[] not null, -- Their standard errors, robust to heteroskedasticity (HC1).
    r2 double not null, -- The share of the variance that the factors explain.
    days date[] not null, -- The decision dates whose holding periods the factors cover.
    alpha_terms double[] not null -- One a date. Their mean is the alpha, and its standard error the HC1 error.
);

-- One row per model, rebalance, decision date and stock: the first list that any run made for that date. Never changed.
create table results.live_rankings (
    run_id varchar not null, -- The run that recorded it.
    model varchar not null, -- The model, or the signal.
    rebalance varchar not null, -- monthly, weekly or daily.
    decision_date date not null, -- The day at whose close the stocks were ranked.
    entry_date date not null, -- The day at whose close they are bought.
    exit_date date not null, -- The day at whose close they are sold.
    recorded_at timestamptz not null, -- When it was stored.
    due_at timestamptz not null, -- The close of entry_date. From then on, part of the outcome exists.
    ticker varchar not null, -- The stock.
    score float not null, -- Higher is expected to earn more.
    configuration varchar not null, -- A hash of the model and its settings, as in results.models.
    simulated boolean not null -- True if any of the run's data was made up.
);
