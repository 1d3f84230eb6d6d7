insert into results.ranking_fifths by name
with fifths as (
    select
        today.period,
        today.fifth,
        count(*) as n_stocks,
        count(*) - count(earlier.stock) as n_new,
        avg(today.outcome) as outcome
    from judged_ranks as today
    left join judged_ranks as earlier
        on today.period = earlier.period + 1 and today.stock = earlier.stock and today.fifth = earlier.fifth
    where today.outcome is not null
    group by all
)

select
    $run_id as run_id,
    $model::varchar as model,
    decision_date,
    fifths.* exclude (period)
from fifths
inner join judged_dates using (period)
order by fifth, decision_date
