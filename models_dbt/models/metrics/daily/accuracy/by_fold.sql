{{ config(meta={'kept': true}) }}

with measures as (
    {{ forecast_measures(ref('common_predictions'), series_key() ~ ', fold_id') }}
)

select
    run_id,
    ticker,
    model,
    horizon,
    fold_id,
    {{ leading_measures() }},
    {{ further_measures() }},
    seed,
    fold_offset
from measures
order by {{ series_key() }}, fold_id
