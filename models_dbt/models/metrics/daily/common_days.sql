with days as (
    select
        {{ window_key() }},
        target_date,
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
)

select
    {{ window_key() }},
    target_date,
    row_number() over (partition by {{ window_key() }} order by target_date) as day_number,
    (day_number - 1) % horizon = 0 as tested
from days
inner join model_counts using ({{ window_key() }}, n_models)
