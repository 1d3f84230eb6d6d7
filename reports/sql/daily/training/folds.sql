-- The folds on the price history
-- Each fold trains on its grey span and is tested on the blue one after it.
select feature_date, close_t
from results.outcomes
where run_id = $run and ticker = $ticker and horizon = $horizon
union all by name
select fold_id, train_start, train_end, test_start, test_end
from results.folds
where run_id = $run and ticker = $ticker and horizon = $horizon and fold_offset = 0
order by feature_date, fold_id
