-- Forecast and realised volatility
-- Each month's forecasts beside what followed them, for a year of 252 days.
select
    model, max(target_date) as target_date, sqrt(252 * avg(forecast)) as forecast, sqrt(252 * avg(realised)) as realised
from metrics.volatility_losses
where $series
group by model, date_trunc('month', target_date)
order by model, target_date
