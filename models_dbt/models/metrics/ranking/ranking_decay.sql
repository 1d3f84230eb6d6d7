select
    run_id,
    model,
    case when split = 'delay' then part::integer else 0 end as delay,
    {{ rank_ic_columns() }}
from {{ source('results', 'ranking_correlations') }}
where split in ('all', 'delay')
group by all
order by run_id, model, delay
