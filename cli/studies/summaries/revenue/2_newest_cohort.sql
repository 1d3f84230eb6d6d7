select
    format(
        'The top of {:,} firms in cohort {}, as of {}. The score is a rank, not a chance.',
        n_test, cohort, decision_date
    ) as line
from results.revenue_folds
where run_id = $run_id
order by cohort desc
limit 1
