-- Errors of the price
-- Against the real close; the model zero is "tomorrow equals today".
select model, mae, rmse, mape, r2, n
from metrics.price_errors
inner join results.models using (run_id, model)
where $series
order by is_baseline, model
