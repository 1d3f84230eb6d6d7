select
    run_id,
    model,
    cohort,
    n,
    n_unlabelled,
    winners / n as base_rate,
    auc,
    auc - least(auc, 1.959964 * sqrt(auc_variance)) as auc_lower,
    auc + least(1 - auc, 1.959964 * sqrt(auc_variance)) as auc_upper,
    right_calls / n as accuracy,
    right_yes_calls / nullif(yes_calls, 0) as precision,
    {{ top_precisions() }},
    is_baseline,
    leaky,
    simulated
from {{ ref('revenue_counts') }}
inner join {{ source('results', 'models') }} using (run_id, model)
inner join {{ source('results', 'runs') }} using (run_id)
order by run_id, model, cohort
