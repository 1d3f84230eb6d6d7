-- Sensitivity to the fold boundaries, across tickers
-- One small dot for each ticker: how far R² moves with the boundaries alone; a smaller score means nothing.
select model, is_baseline, ticker, r2_oos_range
from metrics.grid_sensitivity
inner join results.models using (run_id, model)
where run_id = $run and horizon = $horizon and seed = $seed
order by is_baseline, model, ticker
