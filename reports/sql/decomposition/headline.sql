-- How much of the gain was look-ahead
-- The gain is the lead over "tomorrow equals today", in mean absolute error.
select
    case
        when min(leak_share) >= 0.995 then 'All of the gain was look-ahead'
        else format('{:.0f}% of the gain was look-ahead', 100 * greatest(0, median(leak_share)))
    end || if(bool_or(simulated), ', on simulated data', '') as headline
from metrics.leak_worth
inner join results.models using (run_id, model)
inner join results.runs using (run_id)
where run_id = $run and causal_run_id = $other and ticker = coalesce($ticker, ticker) and not is_baseline
having count(leak_share) > 0
