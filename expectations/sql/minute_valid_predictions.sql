select
    models.model as subject,
    folds.test_start as date,
    folds.n_test,
    count(calls.starts_at) as n_called,
    count(*) filter (calls.p_up not between 0 and 1) as n_invalid,
    n_called != folds.n_test or n_invalid > 0 as failed
from results.models
inner join results.minute_folds as folds using (run_id)
left join results.minute_predictions as calls using (run_id, model, fold_id)
where models.run_id = $run_id
group by models.model, folds.test_start, folds.n_test
