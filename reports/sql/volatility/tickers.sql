-- The tickers, from the one that looks most like skill
select ticker, list(distinct horizon order by horizon) as horizons
from metrics.volatility_significance
where run_id = $run
group by ticker
order by min(p) filter (question = 'beats_baselines'), min(p), ticker
