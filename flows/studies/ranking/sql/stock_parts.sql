-- Each stock's part in how far a date's rank IC could be off. The parts of a date add up to 0.
create or replace temp view judged_parts as
with dates as (
    select
        period,
        covar_pop(score_rank, outcome_rank) as covariance,
        count(*) * stddev_pop(score_rank) * stddev_pop(outcome_rank) as scale
    from judged_ranks
    where outcome is not null
    group by period
    having scale > 0
)

select
    period,
    stock,
    ((score_rank - 0.5) * (outcome_rank - 0.5) - covariance) / scale as part
from judged_ranks
inner join dates using (period)
