{%- set scored = '(from ' ~ source('results', 'predictions') ~ ' where scored)' -%}

with measures as (
    {{ pooled_measures('(' ~ spaced_days(scored, series_key()) ~ ')') }}
)

select
    *,
    false as comparable
from measures
order by {{ window_key() }}, is_baseline, model
