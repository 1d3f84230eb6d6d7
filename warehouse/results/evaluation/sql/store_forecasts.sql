-- The baseline `zero` already has each day's fold, outcome and benchmark.
select
    days.* exclude (model, y_pred, p_up, y_lower, y_upper),
    forecasts.model,
    forecasts.y_pred,
    forecasts.p_up,
    forecasts.y_lower,
    forecasts.y_upper
from results.predictions as days
inner join forecasts using (ticker, horizon, feature_date)
where days.run_id = $run_id and days.model = 'zero'
