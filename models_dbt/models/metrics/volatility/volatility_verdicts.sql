with answers as (
    select
        {{ series_key() }},
        {{ verdict_columns(['beats_mean', 'beats_baselines']) }},
        is_baseline,
        simulated,
        {{ finding() }} as finding
    from {{ ref('volatility_significance') }}
    group by all
)

select
    * exclude (finding),
    concat_ws(', ', {{ subject('ticker') }}, model, {{ days_ahead() }}) || ': ' || finding as sentence
from answers
order by {{ series_key() }}
