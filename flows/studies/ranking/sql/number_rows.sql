-- The run's dates, stocks and sectors as small numbers, which sort and join faster, and index the portfolios' arrays.
-- Where models are fitted, every model is judged on their test dates.
create or replace temp table judged_dates as
select
    decision_date,
    exit_date is not null as has_outcomes,
    (row_number() over (order by decision_date) - 1)::smallint as period
from results.ranking_periods
where
    run_id = getvariable('judged_run') and decision_date >= (
        select coalesce(min(folds.test_start), '-infinity') from results.ranking_folds as folds
        where folds.run_id = getvariable('judged_run')
    );

create or replace temp table judged_stocks as
select
    ticker,
    (row_number() over (order by ticker) - 1)::integer as stock
from (select distinct ticker from results.ranking_outcomes where run_id = getvariable('judged_run')) as stocks;

create or replace temp table judged_sectors as
select
    sector,
    (row_number() over (order by sector))::smallint as sector_number
from (select distinct sector from results.ranking_outcomes where run_id = getvariable('judged_run')) as sectors
where sector is not null;

create or replace temp table judged_outcomes as
with thirds as (
    select
        decision_date,
        quantile_cont(dollar_volume, [1 / 3, 2 / 3]) as edges
    from results.ranking_outcomes
    where run_id = getvariable('judged_run') and is_ranked
    group by decision_date
)

select
    period,
    stock,
    sector_number,
    (1 + (dollar_volume > edges[1])::tinyint + (dollar_volume > edges[2])::tinyint)::tinyint as liquidity,
    is_ranked and obstacle is null as is_tradable,
    obstacle is not null as is_blocked,
    vanished,
    vanished and delisting_return is null as is_lost,
    case when has_outcomes then outcome end as outcome
from results.ranking_outcomes
inner join judged_dates using (decision_date)
inner join judged_stocks using (ticker)
inner join thirds using (decision_date)
left join judged_sectors using (sector)
where run_id = getvariable('judged_run');
