-- AUC by cohort
-- Above the line at 0.5, the ranking beat chance that year; a model earns its keep only above the grey baselines.
with cohorts as (from metrics.revenue_by_cohort where run_id = $run)

select
    models.model, cohort, models.auc, models.auc_lower, models.auc_upper,
    growth.auc as growth, logistic.auc as logistic
from cohorts as models
left join (from cohorts where model = 'growth') as growth using (cohort)
left join (from cohorts where model = 'logistic') as logistic using (cohort)
qualify not models.is_baseline or bool_and(models.is_baseline) over ()
order by models.model, cohort
