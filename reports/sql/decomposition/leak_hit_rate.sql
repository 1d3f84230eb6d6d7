-- Directions called, without the leak and with it
-- Only the round dot, which is the first number, could have been had on the day.
select model, causal_hit_rate, whole_series_hit_rate, majority_rate
from metrics.leak_worth
inner join metrics.model_comparison using (run_id, ticker, model)
where run_id = $run and causal_run_id = $other and ticker = $ticker and not is_baseline
order by model
