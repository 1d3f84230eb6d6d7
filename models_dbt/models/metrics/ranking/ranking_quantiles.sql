with fifths as (
    select
        *,
        outcome - sum(outcome * n_stocks) over same_date / sum(n_stocks) over same_date as excess,
        decision_date > min(decision_date) over (partition by run_id, model) as has_earlier
    from {{ source('results', 'ranking_fifths') }}
    window same_date as (partition by run_id, model, decision_date)
)

select
    run_id,
    model,
    fifth,
    count(*) as n_dates,
    avg(n_stocks) as n_stocks,
    avg(outcome) * any_value(periods_a_year) as annual_return,
    avg(excess) * any_value(periods_a_year) as excess_return,
    stddev_samp(excess) / sqrt(count(*)) * any_value(periods_a_year) as excess_return_se,
    avg(n_new / n_stocks) filter (where has_earlier) as share_new
from fifths
inner join {{ ref('ranking_runs') }} using (run_id)
group by all
order by run_id, model, fifth
