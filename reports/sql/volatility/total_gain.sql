-- When the gain came
-- The sum so far of each day's gain in QLIKE on the historical mean. A steady rise is a steady edge.
select model, target_date, sum(gain_over_mean) over (partition by model order by target_date) as total_gain
from metrics.volatility_losses
where $series and model != 'historical_mean'
order by model, target_date
