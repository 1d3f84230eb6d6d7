-- The tickers, from the one that looks most like skill
select ticker, list(distinct horizon order by horizon) as horizons
from metrics.significance
where run_id = $run
group by ticker
order by bool_or(verdict = 'skill') desc, min(p) filter (not is_baseline), ticker
