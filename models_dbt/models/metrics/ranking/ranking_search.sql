with best as (
    select
        run_id,
        model,
        variants,
        terms,
        list_avg(terms) / nullif(list_stddev_samp(terms), 0) as ratio,
        spa_p,
        overfitting
    from {{ source('results', 'searches') }}
    inner join {{ ref('ranking_terms') }} using (run_id, model)
    where question = 'ranking'
)

select
    run_id,
    model,
    variants,
    spa_p,
    {{ deflated_sharpe('ratio', 'terms', 'variants') }} as deflated_sharpe,
    overfitting
from best
