-- Results
-- Where the days are not the same, the losses cannot be compared.
with scores as (
    select run_id, ticker, model, horizon, (n, first_date, last_date) as days, qlike
    from metrics.volatility_scores
    inner join (select run_id, seed from results.runs) using (run_id, seed)
    where run_id in ($run, $other) and fold_offset = 0
)

select ticker, model, a.qlike as qlike_first, b.qlike as qlike_second, a.days = b.days as same_days, horizon
from (from scores where run_id = $run) as a
full join (from scores where run_id = $other) as b using (ticker, model, horizon)
order by same_days is null, ticker, horizon, model
