-- Seed against architecture, across tickers
-- One small dot for each ticker: how far R² moves with the seed alone; a smaller gap between two models means nothing.
select distinct model, ticker, range
from metrics.seed_variance
inner join results.models using (run_id, model)
where run_id = $run and horizon = $horizon and fold_offset = 0 and metric = 'r2_oos' and not is_baseline
order by model, ticker
