with flagged as (
    select distinct
        run_id,
        true as is_flagged
    from {{ source('results', 'notes') }}
    where kind = 'foresight'
),

counted as (
    select
        run_id,
        any_value(tried) as tried,
        {%- for verdict in ['skill', 'biased', 'worse'] %}
            {%- set models = "list(distinct model) filter (where verdict = '" ~ verdict ~ "')" %}
            {{ in_a_row('list_sort(' ~ models ~ ')') }} as {{ verdict }},
        {%- endfor %}
        count(verdict) as judged,
        bool_and(denied_by is not distinct from 'no test') as is_untested,
        -- A column that was flagged as knowing too much may well be what it adds.
        bool_or(too_good_to_be_true or (verdict = 'skill' and is_flagged)) as too_good,
        bool_or(survives_trials) as survives
    from {{ ref('added_value') }}
    left join flagged using (run_id)
    group by run_id
)

select
    run_id,
    format('Does {} add anything?', tried) as question,
    {{ added_value_headline() }} || case when simulated then ', on simulated data' else '' end as headline,
    {{ added_value_step() }} as next_step,
    case
        when judged = 0 then 'warn'
        when too_good then 'bad'
        when skill is not null and survives then 'good'
        when coalesce(skill, biased) is not null then 'warn'
        else 'plain'
    end as tone
from counted
inner join {{ source('results', 'runs') }} using (run_id)
