-- Foldhouse names the run. A cohort's scores come from labels that were known by its decision date.
select
    scores.cik,
    folds.decision_date as period_end,
    timezone('America/New_York', folds.decision_date + time '23:59:59') as known_at,
    scores.score
from {{ source('results', 'revenue_scores') }} as scores
inner join {{ source('results', 'revenue_folds') }} as folds using (run_id, cohort)
where scores.run_id = '{{ var("revenue_run", "") }}' and scores.model = '{{ var("revenue_model", "") }}'
