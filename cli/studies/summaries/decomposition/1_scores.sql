-- The model zero is "tomorrow equals today".
select
    ticker,
    model,
    errors.n,
    errors.mae,
    errors.rmse,
    100 * mape as mape_percent,
    hit_rate,
    majority_rate
from metrics.price_errors as errors
inner join metrics.model_comparison using (run_id, ticker, model)
anti join results.twins using (run_id)
where run_id = $run_id
order by errors.mae / errors.naive_mae, ticker, model
