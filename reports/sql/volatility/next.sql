-- The next period's volatility
-- From the newest bar, as the standard deviation of returns over a year of 252 days.
select model, model in ('historical_mean', 'ewma', 'garch', 'har') as is_baseline, volatility, feature_date as made_on
from metrics.volatility_next
where run_id = $run and ticker = $ticker and horizon = $horizon and seed = $seed
order by is_baseline, model
