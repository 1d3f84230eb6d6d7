-- Price target against return target
-- The same model on the same days, trained once on the price and once on the return (this run and the last one with
-- the other target); further left is better, and the price target's number comes first.
with errors as (
    select model, n, naive_rmse, rmse, settings ->> 'target' as target
    from metrics.price_errors
    inner join results.models using (run_id, model)
    inner join results.runs using (run_id, seed)
    where
        $other is not null and run_id in ($run, $other)
        and ticker = $ticker and horizon = $horizon and fold_offset = 0 and not is_baseline
)

select model, price.rmse as price_target, returns.rmse as return_target, price.naive_rmse
from errors as price
inner join errors as returns using (model, n)
where price.target = 'price' and returns.target = 'return' and abs(price.naive_rmse / returns.naive_rmse - 1) < 1e-6
order by model
