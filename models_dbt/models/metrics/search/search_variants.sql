with years as (
    select
        run_id,
        {{ periods_a_year() }} as periods_a_year
    from {{ ref('search_gains') }}
    group by run_id
)

select
    run_id,
    model,
    row_number() over (partition by run_id order by sharpe_a_period desc nulls last, model asc) as place,
    sharpe_a_period * sqrt(periods_a_year) as sharpe,
    mean_gain * periods_a_year as gain_a_year
from {{ source('results', 'variants') }}
inner join years using (run_id)
order by run_id, place
