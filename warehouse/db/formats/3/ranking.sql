-- One row per ranking run, decision date and stock that was ranked on it, or that could not be sold after it.
create table results.ranking_outcomes (
    run_id varchar not null, -- The run.
    decision_date date not null, -- The day at whose close the stocks were ranked.
    ticker varchar not null, -- The stock.
    is_ranked boolean not null, -- False for a stock that is here only because a holder could not have sold it.
    sector varchar, -- Its sector in the universe file.
    dollar_volume double, -- Its mean daily turnover in money over the 63 days to the decision.
    entry_date date, -- The day at whose close it is bought.
    exit_date date, -- The day at whose close it is sold, which is the next decision's entry_date.
    obstacle varchar, -- Why it cannot be traded at entry: no bar, halt or price limit. NULL if it can.
    outcome double, -- The simple return from entry to exit, with dividends and any delisting return. NULL until exit.
    vanished boolean not null, -- True if its prices end before exit, so that it is sold at its last close.
    delisting_return double -- The universe's delisting return, where it is part of the outcome.
);

-- One row per ranking run, model, decision date and ranked stock.
create table results.ranking_scores (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    decision_date date not null, -- The day at whose close the score was known.
    ticker varchar not null, -- The stock.
    score float -- Higher is expected to earn more. NULL where a signal has no value for the stock.
);

-- One row per ranking run and refit of its fitted models.
create table results.ranking_folds (
    run_id varchar not null, -- The run.
    fold integer not null, -- Counted from 0.
    train_start date not null, -- The first decision date trained on.
    train_end date not null, -- The last decision date trained on.
    labels_known_on date not null, -- The day on which the last outcome trained on was known.
    test_start date not null, -- The first decision date scored.
    test_end date not null, -- The last decision date scored.
    n_train bigint not null -- Rows trained on, one for a stock and date.
);

-- One row per ranking run, model, stock of the newest list, and one of the features that moved its score most.
create table results.ranking_reasons (
    run_id varchar not null, -- The run.
    model varchar not null, -- The model, or the signal.
    ticker varchar not null, -- The stock.
    feature varchar not null, -- The feature's column.
    value double, -- Its value for this stock, signed so that high is expected to earn more.
    percentile double not null, -- The share of that date's stocks with a lower value; 0.5 if it has none.
    contribution double not null -- How much higher the score is than with this feature at the middle.
);

-- One row per ranking run, feature, year, and whether the stocks counted later leave the universe.
create table results.ranking_feature_coverage (
    run_id varchar not null, -- The run.
    feature varchar not null, -- The feature's column.
    year integer not null, -- The year of the decision dates.
    leaves boolean not null, -- True for stocks that are no longer ranked on the run's last date.
    n_rows bigint not null, -- Stocks ranked, summed over the dates.
    n_present bigint not null -- Those that had a value.
);
