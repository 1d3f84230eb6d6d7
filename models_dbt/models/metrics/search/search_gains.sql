with by_day as (
    select
        run_id,
        model,
        step_end as date,
        sum(money) / any_value(series) as gain,
        sum(traded) / 2 / any_value(series) as round_trips,
        sum(calendar_days) / count(*) as calendar_days
    from {{ ref('timing_terms') }}
    inner join {{ source('results', 'searches') }} using (run_id, model)
    group by all
)

select
    *,
    sum(gain) over (partition by run_id order by date) as total_gain
from by_day
