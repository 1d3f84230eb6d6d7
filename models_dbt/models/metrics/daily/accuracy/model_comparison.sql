{{ config(meta={'kept': true}) }}

with measures as (
    {{ pooled_measures(ref('common_predictions')) }}
)

select * from measures
order by {{ window_key() }}, is_baseline, model
