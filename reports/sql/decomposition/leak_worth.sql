-- What the leak is worth
-- The gain is the lead over forecasting no change; the leak's share is what is gone when the leak is taken out.
select ticker, model, leak_share, causal_mae, whole_series_mae, naive_mae, causal_hit_rate, whole_series_hit_rate
from metrics.leak_worth
inner join results.models using (run_id, model)
where run_id = $run and causal_run_id = $other and ticker = coalesce($ticker, ticker) and not is_baseline
order by ticker, model
