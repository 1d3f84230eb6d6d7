-- With and without
-- Each model on the same folds, pooled over the tickers. A gain under detectable could well have been missed.
select model, verdict, horizon, measure, with_score, without_score, detectable, p_holm, without_run_id
from metrics.added_value
where run_id = $run
order by horizon, model
