{{ config(
    alias='revenue',
    post_hook="{{ describe_columns('select feature, description from ' ~ ref('revenue_feature_list')) }}"
) }}
{% set measures = rows_of('select measure, formula from ' ~ ref('revenue_measures')) %}
{% set features = rows_of('select feature, expression from ' ~ ref('revenue_feature_list') ~ ' order by all') %}

with years as (
    select * from {{ ref('measure_inputs') }}
),

with_history as (
    select
        years.*,
        one_back as prior,
        two_back as prior2
    from years
    left join years as one_back
        on years.cik = one_back.cik and years.cohort = one_back.cohort and years.years_back + 1 = one_back.years_back
    left join years as two_back
        on years.cik = two_back.cik and years.cohort = two_back.cohort and years.years_back + 2 = two_back.years_back
),

measured as (
    select
        {% for measure, formula in measures -%}
            if(isfinite(({{ formula }})::double), ({{ formula }})::double, null) as of_{{ measure }},
        {% endfor -%}
        cik,
        cohort,
        years_back
    from with_history
),

side_by_side as (
    select
        {% for measure, _ in measures -%}
            {% for back in range(3) -%}
                back{{ back }}.of_{{ measure }} as {{ measure }}_{{ back }},
            {% endfor -%}
        {% endfor -%}
        members.*
    from {{ ref('revenue_cohorts') }} as members
    {% for back in range(3) %}
        left join measured as back{{ back }}
            on
                members.cik = back{{ back }}.cik
                and members.cohort = back{{ back }}.cohort
                and back{{ back }}.years_back = {{ back }}
    {% endfor %}
)

select
    cik,
    cohort,
    decision_date,
    period_end,
    filed,
    name,
    {% for feature, expression in features -%}
        {{ expression }} as {{ feature }},
    {% endfor -%}
    sic
from side_by_side
window peers as (partition by cohort, coalesce(sic // 100, -cik))
