-- Gain against cost
-- What a round trip gains before costs, net of the market's drift; it pays only right of the line, and can be had
-- only if it is there a minute late.
select model, is_baseline, break_even_bps, delayed_break_even_bps, cost_bps
from metrics.minute_economics
inner join results.models using (run_id, model)
where run_id = $run and ticker = $ticker
order by is_baseline, model
