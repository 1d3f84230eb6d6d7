with pairs as (
    select
        a.run_id,
        b.run_id as other_run_id,
        model,
        1 as horizon,
        'AUC' as measure,
        true as higher_is_better,
        1 as overlap,
        cohort as period,
        a.auc as first_score,
        b.auc as second_score
    from {{ ref('revenue_by_cohort') }} as a
    inner join {{ ref('revenue_by_cohort') }} as b using (model, cohort)
    where not a.is_baseline
),

changes as (
    {{ run_changes('pairs', 3) }}
)

select * from changes
