-- QLIKE, across tickers
-- One small dot for each ticker; those right of the line beat the historical mean. The baselines are grey.
select
    model, model in ('ewma', 'garch', 'har') as is_baseline, ticker, gain_over_mean,
    median(gain_over_mean) over (partition by model) as median_gain
from metrics.volatility_scores
where $main_grid and model != 'historical_mean'
order by median_gain desc, model asc, ticker asc
