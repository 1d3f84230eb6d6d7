-- QLIKE is a loss, so its sign is turned.
select
    model,
    horizon,
    tried.target_date as date,
    -avg(ln(tried.forecast) + tried.realised / tried.forecast) as with_score,
    -avg(ln(plain.forecast) + plain.realised / plain.forecast) as without_score,
    with_score - without_score as term
from (from results.volatility_forecasts where run_id = $run_id and scored and fold_offset = 0) as tried
inner join (from results.volatility_forecasts where run_id = $without) as plain
    using (ticker, model, horizon, seed, fold_offset, feature_date)
group by model, horizon, tried.target_date
