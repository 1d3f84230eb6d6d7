-- The forecasts that this refresh recorded
-- Each is stored once and never changed. One that is late was stored after the next open, and is not counted.
select ticker, model, horizon, target_date, status, y_pred, y_lower, y_upper, price, p_up
from metrics.live_forecasts
where run_id = $run and not is_baseline
order by ticker, horizon, model
