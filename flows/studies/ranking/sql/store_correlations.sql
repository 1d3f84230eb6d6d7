insert into results.ranking_correlations by name
with known as not materialized (
    select * from judged_ranks
    where outcome is not null
),

within_sectors as (
    select
        period,
        sector_number,
        rank() over by_score + count(*) over by_score as score_rank,
        rank() over by_outcome + count(*) over by_outcome as outcome_rank
    from known
    where sector_number is not null
    window
        by_score as (partition by period, sector_number order by score),
        by_outcome as (partition by period, sector_number order by outcome)
),

delayed as (
    select
        period,
        stock,
        score_rank,
        unnest([1, 2, 3, 6, 12]::smallint[]) as delay
    from known
),

correlations as (
    select
        period,
        'all' as split,
        null as part,
        count(*) as n_stocks,
        corr(score_rank, outcome_rank) as rank_ic,
        corr(score, outcome) as ic
    from known
    group by period
    union all by name
    select
        period,
        'liquidity' as split,
        liquidity::varchar as part,
        count(*) as n_stocks,
        corr(score_rank, outcome_rank) as rank_ic
    from known
    where liquidity is not null
    group by period, liquidity
    union all by name
    select
        period,
        'sector' as split,
        any_value(sector) as part,
        count(*) as n_stocks,
        corr(score_rank, outcome_rank) as rank_ic
    from within_sectors
    inner join judged_sectors using (sector_number)
    group by period, sector_number
    union all by name
    select
        delayed.period,
        'delay' as split,
        delay::varchar as part,
        count(*) as n_stocks,
        corr(delayed.score_rank, later.outcome_rank) as rank_ic
    from delayed
    inner join known as later on delayed.period + delay = later.period and delayed.stock = later.stock
    group by delayed.period, delay
)

select
    $run_id as run_id,
    $model::varchar as model,
    decision_date,
    correlations.* exclude (period)
from correlations
inner join judged_dates using (period)
where n_stocks >= 5 and isfinite(rank_ic)
order by split, part, decision_date
