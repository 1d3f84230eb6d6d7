-- What clustering by stock adds to the variance of the sum of the rank ICs (Thompson, 2011): each stock's parts in
-- them, multiplied across different dates.
insert into results.ranking_stock_variances by name
with dates as (
    select
        period,
        covar_pop(score_rank, outcome_rank) as covariance,
        count(*) * stddev_pop(score_rank) * stddev_pop(outcome_rank) as scale
    from judged_ranks
    where outcome is not null
    group by period
    having scale > 0
),

parts as (
    select
        stock,
        ((score_rank - 0.5) * (outcome_rank - 0.5) - covariance) / scale as part
    from judged_ranks
    inner join dates using (period)
),

stocks as (
    select pow(sum(part), 2) - sum(part * part) as across_dates
    from parts
    group by stock
)

select
    $run_id as run_id,
    $model::varchar as model,
    greatest(sum(across_dates), 0) as variance
from stocks
