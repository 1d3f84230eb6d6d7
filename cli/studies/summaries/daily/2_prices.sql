-- On the price itself, beside forecasting no change (naive):
select
    ticker,
    horizon,
    model,
    r2,
    naive_r2,
    rmse,
    naive_rmse
from metrics.price_errors
semi join (from results.runs where (settings ->> 'target') = 'price') as priced using (run_id)
where run_id = $run_id
order by ticker, horizon, rmse
