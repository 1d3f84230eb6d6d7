with scores as (
    select
        {{ series_key() }},
        count(*) as n,
        avg(qlike) as qlike,
        avg(gain_over_mean) as gain_over_mean,
        avg(realised / forecast) as realised_over_forecast,
        sqrt(252 * avg(forecast)) as forecast_volatility,
        sqrt(252 * avg(realised)) as realised_volatility,
        min(target_date) as first_date,
        max(target_date) as last_date
    from {{ ref('volatility_losses') }}
    group by all
)

select
    *,
    min(qlike) filter (where model in {{ volatility_baselines() }}) over (partition by {{ window_key() }})
    - qlike as gain_over_best_baseline
from scores
order by {{ window_key() }}, qlike
