-- The folds
-- Windows whose next close did not move were left out of training.
select fold_id, train_start, validation_start, test_start, test_end, n_train, n_unchanged, n_test, up_rate, up_weight
from results.minute_folds
where run_id = $run
order by fold_id
