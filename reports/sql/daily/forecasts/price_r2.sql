-- R² on the price
-- On the price level every forecast looks near perfect, and so does forecasting no change: only the gap between them
-- means anything.
select model, is_baseline, r2, naive_r2
from metrics.price_errors
inner join results.models using (run_id, model)
where $series
order by is_baseline, model
