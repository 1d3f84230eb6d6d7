-- Causal against whole-series
-- The same models on the same days, decomposed with and without the future: the gap between the two marks is the leak.
select model, causal_mae, whole_series_mae, naive_mae
from metrics.leak_worth
inner join results.models using (run_id, model)
where run_id = $run and causal_run_id = $other and ticker = $ticker and not is_baseline
order by model
