-- The tickers, from the one that looks most like skill
select ticker, [1] as horizons
from results.minute_tickers
left join metrics.minute_significance using (run_id, ticker)
where run_id = $run
group by ticker
order by min(p) filter (question = 'money'), ticker
