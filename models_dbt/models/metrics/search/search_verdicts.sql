with answers as (
    select
        run_id,
        ticker,
        model,
        {{ verdict_columns(['money']) }},
        is_baseline,
        simulated,
        {{ subject('ticker') }} || ', ' || model || ': ' || {{ finding() }} as sentence
    from {{ ref('search_significance') }}
    group by run_id, ticker, model, is_baseline, simulated
),

gains as (
    select
        run_id,
        list(gain) as by_day,
        avg(gain) / nullif(stddev_samp(gain), 0) as sharpe_a_period,
        sharpe_a_period * sqrt({{ periods_a_year() }}) as sharpe
    from {{ ref('search_gains') }}
    group by run_id
)

select
    answers.*,
    searches.variants,
    gains.sharpe,
    {{ deflated_sharpe('sharpe_a_period', 'by_day', 'variants') }} as deflated_sharpe,
    searches.spa_p,
    searches.overfitting
from answers
inner join gains using (run_id)
inner join {{ source('results', 'searches') }} as searches using (run_id, model)
