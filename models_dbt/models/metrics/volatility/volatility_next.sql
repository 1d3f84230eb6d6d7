select
    run_id,
    ticker,
    model,
    horizon,
    seed,
    feature_date,
    target_date,
    sqrt(252 * forecast) as volatility
from {{ source('results', 'volatility_forecasts') }}
where realised is null
