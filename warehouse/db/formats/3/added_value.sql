-- One row per run with --try, model and horizon.
create table results.added_trials (
    run_id varchar not null, -- The run with the tried features.
    model varchar not null, -- The model's name.
    horizon integer not null, -- Bars from a forecast to its outcome; 1 in a ranking, whose periods do not overlap.
    tried varchar not null, -- The features, sets or columns that were tried, as they were named.
    without_run_id varchar not null, -- The run without them, on the same rows and folds.
    measure varchar not null, -- What the two are compared by: R2, rank IC or QLIKE.
    configuration varchar not null -- A hash of both runs' models and tickers. Equal ones are the same trial.
);

-- One row per run with --try, model, horizon and test day. Each figure is a mean over the tickers and seeds.
create table results.added_days (
    run_id varchar not null, -- The run with the tried features.
    model varchar not null, -- The model's name.
    horizon integer not null, -- As in results.added_trials.
    date date not null, -- The day of the outcome, or of a ranking's decision.
    with_score double not null, -- That day's part of the score with the tried features; higher is better.
    without_score double not null, -- The same without them.
    term double not null, -- That day's evidence for them, whose mean is 0 if they add nothing.
    second_term double -- That day's term of a further test that must pass; NULL where there is none.
);
