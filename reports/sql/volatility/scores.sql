-- Scores
-- A lower QLIKE is better. Where realised over forecast is above 1, the model forecasts too little.
select model, qlike, gain_over_mean, gain_over_best_baseline, realised_over_forecast, forecast_volatility, n
from metrics.volatility_scores
where $series
order by qlike
