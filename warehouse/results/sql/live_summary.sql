with recorded as (
    select
        'forecast' as kind,
        recorded_at >= due_at as is_late,
        target_date as day
    from results.live_forecasts
    where not is_baseline
    union all
    select
        'list' as kind,
        bool_or(recorded_at >= due_at) as is_late,
        max(decision_date) as day
    from results.live_rankings
    group by run_id, model
)

select
    kind,
    count(*) as recorded,
    count(*) filter (where is_late) as late,
    max(day) as newest
from recorded
group by kind
order by kind
