-- Alpha under higher costs and a day's delay
-- Blue is a positive alpha, which may still be luck; a late row trades each call one day after it was made.
select model || if(lag = 1, ', late', '') as trade, cost_bps, format('{:g}', cost_bps) as cost, alpha
from metrics.cost_stress
inner join results.models using (run_id, model)
where $series and not is_baseline
order by model, lag, cost_bps
