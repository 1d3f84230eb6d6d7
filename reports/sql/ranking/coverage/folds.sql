-- Refits
-- Each trains only on outcomes that were known by the first date that it scores.
select fold, train_start, train_end, labels_known_on, test_start, test_end, n_train
from results.ranking_folds
where run_id = $run
order by fold
