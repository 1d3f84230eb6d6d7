-- Did it matter?
-- Each model against itself in the other run, on the periods that both scored; the p-value is corrected for the rows.
select model, measure, change, first_run, second_run, p_holm, n_periods, horizon
from metrics.run_changes
where run_id = $run and other_run_id = $other
order by p_holm, model, horizon, measure
