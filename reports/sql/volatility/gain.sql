-- QLIKE, against the historical mean
-- The further right, the smaller the loss. The baselines are grey, and a model of your own must beat them all.
select model, model in ('ewma', 'garch', 'har') as is_baseline, gain_over_mean
from metrics.volatility_scores
where $series and model != 'historical_mean'
order by gain_over_mean desc
