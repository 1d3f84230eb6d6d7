{%- set scored = '(from ' ~ source('results', 'predictions') ~ ' where scored)' -%}
{%- set own_days -%}
    (from {{ scored }} inner join ({{ spaced_days(scored, series_key()) }}) using ({{ series_key() }}, target_date))
{%- endset -%}

with measures as (
    {{ pooled_measures(own_days) }}
)

select
    *,
    false as comparable
from measures
order by {{ window_key() }}, is_baseline, model
