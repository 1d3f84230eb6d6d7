-- Forecasts of the last 40 test days
-- A forecast that is the real line moved one day to the right has only learned today's close.
select model, target_date, close_t * exp(y_true) as close, close_t * exp(y_pred) as forecast
from metrics.common_predictions
inner join results.models using (run_id, model)
where $series and not is_baseline
qualify row_number() over (partition by model order by target_date desc) <= 40
order by model, target_date
