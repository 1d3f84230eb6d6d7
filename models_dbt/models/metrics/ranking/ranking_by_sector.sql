select
    run_id,
    model,
    part as sector,
    {{ rank_ic_columns() }}
from {{ source('results', 'ranking_correlations') }}
where split = 'sector'
group by all
order by run_id, model, sector
