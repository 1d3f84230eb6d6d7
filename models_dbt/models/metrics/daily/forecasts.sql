with records as (
    select * from {{ ref('model_comparison') }}
    where fold_offset = 0
)

select
    run_id,
    ticker,
    model,
    horizon,
    seed,
    forecasts.feature_date,
    forecasts.target_date,
    forecasts.close_t,
    forecasts.y_pred,
    forecasts.p_up,
    forecasts.close_t * exp(forecasts.y_pred) as price,
    forecasts.close_t * exp(forecasts.y_lower) as price_lower,
    forecasts.close_t * exp(forecasts.y_upper) as price_upper,
    records.n,
    records.hit_rate,
    records.majority_rate,
    records.r2_oos
from {{ source('results', 'forecasts') }} as forecasts
left join records using (run_id, ticker, model, horizon, seed)
