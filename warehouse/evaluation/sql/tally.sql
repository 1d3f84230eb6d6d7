with markets as (
    select
        run_id,
        horizon,
        question,
        string_agg(distinct model, ', ' order by model) as models,
        bool_or(verdict = 'skill') as has_skill,
        avg(effect) as effect,
        avg(detectable) as detectable
    from metrics.significance
    where not is_baseline
    group by all
)

select
    horizon,
    models,
    question,
    count(*) as markets,
    count(*) filter (where has_skill) as skill,
    avg(effect) as effect,
    avg(detectable) as detectable
from markets
group by horizon, models, question
order by horizon, models, question
