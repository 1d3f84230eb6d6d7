select
    run_id,
    ticker,
    model,
    horizon,
    feature,
    avg(importance) as mean_importance,
    row_number() over (partition by {{ series_key() }} order by mean_importance desc, feature asc) as place,
    seed,
    fold_offset
from {{ source('results', 'feature_importances') }}
group by {{ series_key() }}, feature
order by {{ series_key() }}, place
