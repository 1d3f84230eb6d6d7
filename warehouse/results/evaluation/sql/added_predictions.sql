-- Each ticker's terms are scaled by its own variance, so that the scores are out-of-sample R2s and tickers count alike.
with pairs as (
    select
        tried.model,
        tried.horizon,
        tried.target_date,
        tried.y_true - tried.benchmark as surprise,
        tried.y_true - tried.y_pred as with_error,
        tried.y_true - plain.y_pred as without_error,
        tried.y_pred - plain.y_pred as shift,
        avg(surprise * surprise) over (partition by tried.ticker, tried.model, tried.horizon) as variance
    from (from results.predictions where run_id = $run_id and scored and fold_offset = 0) as tried
    inner join (from results.predictions where run_id = $without) as plain
        using (ticker, model, horizon, seed, fold_offset, target_date)
    semi join (from results.models where run_id = $run_id and not is_baseline) as fitted using (model)
)

select
    model,
    horizon,
    target_date as date,
    avg((surprise * surprise - with_error * with_error) / variance) as with_score,
    avg((surprise * surprise - without_error * without_error) / variance) as without_score,
    -- Clark and West's (2007) term alone rewards any change that undoes noise in the plain forecast.
    -- So the change must also covary with the return itself.
    avg(2 * surprise * shift / variance) as term,
    avg(2 * without_error * shift / variance) as second_term
from pairs
where variance > 0
group by all
