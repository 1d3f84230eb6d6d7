-- Each of a run's messages once, with the tickers that it is about. Those about the whole run come first.
select
    kind,
    message,
    coalesce(list(distinct ticker order by ticker) filter (ticker is not null), []) as tickers
from results.notes
where run_id = $run_id and coalesce(ticker = $ticker, true)
group by kind, message
order by count(ticker) > 0, kind, message
