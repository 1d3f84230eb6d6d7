create schema store;

-- One row per run and block of its rows. A block is a ticker's quarter, and equal blocks are stored once.
create table store.blocks (
    run_id varchar not null, -- The run.
    relation varchar not null, -- predictions or outcomes.
    block integer not null, -- The block's number.
    content hugeint -- A hash of its rows; NULL for those of format 2, which are one block a run.
);

insert into store.blocks
select
    run_id,
    unnest(['predictions', 'outcomes']) as relation,
    row_number() over (order by run_id) as block,
    null as content
from (
    select run_id from results.predictions
    union
    select run_id from results.outcomes
) as runs;

-- The rows behind results.outcomes, which runs share.
create table store.outcomes (
    block integer not null, -- The block's number.
    ticker varchar not null, -- The symbol.
    horizon integer not null, -- Bars from feature_date to target_date.
    feature_date date not null, -- The day at whose close a forecast is made.
    target_date date not null, -- The day at whose close the outcome is known.
    close_t double not null, -- The adjusted close of feature_date.
    y double not null, -- The log return from feature_date to target_date.
    y_overnight double -- The log return from that close to the next open; NULL without real opens.
);

insert into store.outcomes
select
    blocks.block,
    old.* exclude (run_id)
from results.outcomes as old
inner join (from store.blocks where relation = 'outcomes') as blocks using (run_id);

drop table results.outcomes;

-- One row per run, ticker, horizon and day with a target: training rows and test rows alike.
create view results.outcomes as
select
    blocks.run_id,
    outcomes.* exclude (block)
from store.outcomes
inner join (from store.blocks where relation = 'outcomes') as blocks using (block);

-- The rows behind results.predictions, which runs share.
create table store.predictions (
    block integer not null, -- The block's number.
    ticker varchar not null, -- The symbol.
    model varchar not null, -- The model's name.
    horizon integer not null, -- Bars from feature_date to target_date.
    seed integer not null, -- The random seed. A model with no randomness is repeated under each.
    fold_offset integer not null, -- Rows by which every fold boundary is moved later; 0 for the main grid.
    fold_id integer not null, -- The fold whose test window holds this day.
    scored boolean not null, -- False for early folds that a protocol stores without scoring.
    feature_date date not null, -- The day at whose close the forecast is made.
    target_date date not null, -- The day at whose close the outcome is known.
    close_t double not null, -- The adjusted close of feature_date.
    y_true double not null, -- The log return from feature_date to target_date.
    y_pred double not null, -- The forecast of y_true.
    p_up double, -- The forecast probability that y_true is above 0, from classifiers.
    benchmark double not null, -- The mean of every target known on feature_date.
    y_overnight double, -- The log return from that close to the next open; NULL without real opens.
    y_lower double, -- The lower end of the 95% interval; NULL in a model's first fold.
    y_upper double -- The upper end of the 95% interval.
);

insert into store.predictions
select
    blocks.block,
    old.* exclude (run_id)
from results.predictions as old
inner join (from store.blocks where relation = 'predictions') as blocks using (run_id);

drop table results.predictions;

-- One row per run, ticker, model, horizon, seed, fold offset and target_date.
create view results.predictions as
select
    blocks.run_id,
    predictions.* exclude (block)
from store.predictions
inner join (from store.blocks where relation = 'predictions') as blocks using (block);
