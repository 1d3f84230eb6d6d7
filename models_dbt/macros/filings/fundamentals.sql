{# A condition that keeps the filers of the universe's members. #}
{% macro is_of_a_member() -%}
    cik in (select members.cik from {{ source('raw', 'universe') }} as members)
{%- endmacro %}

{# True if a figure for the period that ended on `period_end` may still be used on `day`. #}
{% macro is_fresh(period_end, day) -%}
    {{ period_end }} >= {{ day }} - interval 15 month
{%- endmacro %}

{# True if `earlier` lies that many months before `later`. Years of 52 or 53 weeks move a month's end by one. #}
{% macro lies_months_before(earlier, months, later) -%}
    abs(datediff('month', {{ earlier }}, {{ later }}) - ({{ months }})) <= 1
{%- endmacro %}
