-- One row per volatility run, ticker, model, horizon, seed, fold offset and day, the newest bar's included.
create table results.volatility_forecasts (
    run_id varchar not null, -- The run.
    ticker varchar not null, -- The symbol.
    model varchar not null, -- The model's name.
    horizon integer not null, -- Bars from feature_date to target_date.
    seed integer not null, -- The random seed. A model with no randomness is repeated under each.
    fold_offset integer not null, -- Rows by which every fold boundary is moved later; 0 for the main grid.
    fold_id integer not null, -- The fold whose model made the forecast.
    scored boolean not null, -- False for the newest bar, and for early folds that a protocol does not score.
    feature_date date not null, -- The day at whose close the forecast is made.
    target_date date, -- The last day of the period; NULL for the newest bar of a ticker with no calendar.
    realised double, -- The mean squared daily log return of the period; NULL for the newest bar.
    forecast double not null -- The forecast of it.
);
