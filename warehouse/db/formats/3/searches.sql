-- One row per run that scored ten or more variants: what a search among that many would find by luck.
create table results.searches (
    run_id varchar not null, -- The run.
    model varchar not null, -- The best variant: that with the highest Sharpe ratio of its gain.
    variants integer not null, -- How many the file has.
    series integer not null, -- The tickers and horizons over which a variant's gain is averaged.
    unstored integer not null, -- The trials, one for a variant and series, whose forecasts are not stored.
    spa_p double, -- Hansen's SPA p-value of the null that no variant gains; NULL if the test is too short.
    overfitting double -- The share of halvings in which the best variant of one half is in the worse half of the other.
);

-- One row per run in results.searches and variant.
create table results.variants (
    run_id varchar not null, -- The run.
    model varchar not null, -- The variant's name.
    mean_gain double not null, -- Its mean gain a period from timing, after costs; of a ranking, its mean rank IC.
    sharpe_a_period double -- That over its standard deviation; NULL if it never trades.
);
