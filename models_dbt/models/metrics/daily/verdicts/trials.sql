-- Bonferroni's correction, which needs no other run's forecasts, and is never kinder than the run's own.
with corrected as (
    select
        {{ series_key() }},
        configuration,
        n_trials,
        question,
        if(p_holm is null, null, greatest(p_holm, least(1, p * n_trials))) as p_trials,
        if(p_worse_holm is null, null, (1 - p) * n_trials) as p_worse_trials,
        case
            when verdict = 'skill' and p_trials > 0.05 then 'no evidence'
            when verdict = 'worse' and p_worse_trials > 0.05 then 'no evidence'
            else verdict
        end as verdict_trials
    from {{ ref('significance') }}
    inner join {{ source('results', 'trials') }} using ({{ series_key() }})
    inner join {{ ref('trial_counts') }} using (run_id, ticker)
)

select
    run_id,
    ticker,
    model,
    horizon,
    n_trials,
    {%- for question in ['direction', 'magnitude', 'money'] %}
        {{ answer(question, 'verdict_trials') }} as {{ question }},
        {{ answer(question, 'p_trials') }} as {{ question }}_p,
    {%- endfor %}
    configuration,
    seed,
    fold_offset
from corrected
group by all
order by {{ series_key() }}
