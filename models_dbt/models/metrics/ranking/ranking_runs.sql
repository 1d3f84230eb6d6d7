with periods as (
    select
        run_id,
        365.25 / avg(exit_date - entry_date) as periods_a_year,
        max(decision_date) as newest_date
    from {{ source('results', 'ranking_periods') }}
    group by run_id
)

select
    run_id,
    json_extract_string(settings, 'rebalance') as rebalance,
    case rebalance when 'monthly' then 'month' when 'weekly' then 'week' else 'day' end as period,
    json_extract_string(settings, 'lag')::integer as lag,
    json_extract_string(settings, 'neutral') as neutral,
    json_extract_string(settings, 'cost_bps')::double as cost_bps,
    json_extract_string(settings, 'top_k')::integer as top_k,
    json_extract_string(settings, 'buffer')::double as buffer,
    periods_a_year,
    newest_date
from {{ source('results', 'runs') }}
inner join periods using (run_id)
