-- Error without the leak and with it
-- The same models on the same days, decomposed day by day or as a whole series. The gap is the leak, and the first
-- number is the honest one.
select model, causal_mae, whole_series_mae, naive_mae
from metrics.leak_worth
inner join results.models using (run_id, model)
where run_id = $run and causal_run_id = $other and ticker = $ticker and not is_baseline
order by model
