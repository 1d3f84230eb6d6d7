select
    run_id,
    ticker,
    model,
    horizon,
    quantile_cont(y_pred, 0.05) as p05,
    median(y_pred) as median,
    quantile_cont(y_pred, 0.95) as p95,
    seed,
    fold_offset
from {{ ref('common_predictions') }}
group by {{ series_key() }}
order by {{ series_key() }}
