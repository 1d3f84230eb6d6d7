with forecasts as (
    select * from {{ ref('common_predictions') }}
),

measures as (
    {{ pooled_measures('forecasts') }}
)

select * from measures
order by {{ window_key() }}, is_baseline, model
