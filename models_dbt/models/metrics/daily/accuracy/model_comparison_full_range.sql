{%- set own_days -%}
    (
        select
            *,
            (row_number() over (partition by {{ series_key() }} order by target_date) - 1) % horizon = 0 as tested
        from {{ source('results', 'predictions') }}
        where scored
    )
{%- endset -%}

with measures as (
    {{ pooled_measures(own_days) }}
)

select
    *,
    false as comparable
from measures
order by {{ window_key() }}, is_baseline, model
