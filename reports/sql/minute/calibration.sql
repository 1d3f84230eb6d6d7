-- Calibration
-- Dots on the line mean that a stated chance of a rise came true that often (bins of 100 calls or more).
select model, mean_p_up, up_rate
from metrics.minute_calibration
where run_id = $run and ticker = $ticker and n >= 100 and model != 'majority'
order by model, mean_p_up
