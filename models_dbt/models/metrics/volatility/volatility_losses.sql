with scored as (
    select
        * exclude (scored),
        -- QLIKE (Patton, 2011) ranks forecasts as the true variance would, though squared returns are a noisy stand-in.
        ln(forecast) + realised / forecast as qlike
    from {{ source('results', 'volatility_forecasts') }}
    where scored
)

select
    *,
    any_value(qlike) filter (where model = 'historical_mean') over (
        partition by {{ window_key() }}, target_date
    ) - qlike as gain_over_mean
from scored
