with studied as (
    select run_id, list(distinct ticker order by ticker) as tickers
    from (
        select run_id, ticker from results.folds
        union
        select run_id, ticker from results.minute_tickers
    )
    group by run_id
)

select run_id, study, coalesce(tickers, []) as tickers, preset, status, leaky, simulated
from results.runs
left join studied using (run_id)
order by run_id desc
