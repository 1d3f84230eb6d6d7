-- Predicted against realised
-- Each dot is a forecast; if the forecasts were right on average, the cloud would follow the line.
select model, y_pred, y_true
from metrics.common_predictions
inner join results.models using (run_id, model)
where $series and not is_baseline
order by model, y_pred
