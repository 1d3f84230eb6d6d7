with days as (
    select
        {{ window_key() }},
        target_date,
        min(feature_date) as feature_date,
        count(*) as n_models
    from {{ source('results', 'predictions') }}
    where scored
    group by all
),

model_counts as (
    select
        {{ window_key() }},
        count(distinct model) as n_models
    from {{ source('results', 'predictions') }}
    where scored
    group by all
),

shared as (
    select
        {{ window_key() }},
        target_date,
        feature_date
    from days
    inner join model_counts using ({{ window_key() }}, n_models)
),

spaced as (
    {{ spaced_days('shared', window_key()) }}
)

select * from spaced
