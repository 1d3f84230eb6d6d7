-- With and without
-- Each model on the same folds, pooled over the tickers. No evidence does not rule out a small gain.
select model, verdict, horizon, measure, with_score, without_score, p_holm, without_run_id
from metrics.added_value
where run_id = $run
order by horizon, model
