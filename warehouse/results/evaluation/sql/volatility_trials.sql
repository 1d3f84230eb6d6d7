-- Other forecasts are another trial, whatever changed them.
insert into results.trials by name
select
    run_id,
    ticker,
    model,
    horizon,
    seed,
    fold_offset,
    'volatility ' || bit_xor(hash(target_date, round(ln(forecast), 6))) as configuration
from results.volatility_forecasts
where run_id = $run_id and scored and model not in $baselines
group by run_id, ticker, model, horizon, seed, fold_offset
