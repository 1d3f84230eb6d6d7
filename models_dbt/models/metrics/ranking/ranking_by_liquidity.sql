select
    run_id,
    model,
    case part when '1' then 'least traded' when '2' then 'middle' else 'most traded' end as liquidity,
    {{ rank_ic_columns() }}
from {{ source('results', 'ranking_correlations') }}
where split = 'liquidity'
group by all
order by run_id, model, liquidity
