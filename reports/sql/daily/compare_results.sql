-- Results
-- Where the days are not the same, a change may be the market's and not the model's.
with scores as (
    select run_id, ticker, model, horizon, (n, first_date, last_date) as days, hit_rate, majority_rate, r2_oos
    from metrics.model_comparison
    inner join (select run_id, seed from results.runs) using (run_id, seed)
    where run_id in ($run, $other) and fold_offset = 0
)

select
    ticker, model, a.hit_rate as hit_rate_first, b.hit_rate as hit_rate_second, a.majority_rate as majority_first,
    b.majority_rate as majority_second, a.r2_oos as r2_first, b.r2_oos as r2_second, a.days = b.days as same_days,
    horizon
from (from scores where run_id = $run) as a
full join (from scores where run_id = $other) as b using (ticker, model, horizon)
order by same_days is null, ticker, horizon, model
