with studied as (
    select run_id, list(distinct ticker order by ticker) as tickers, list(distinct horizon order by horizon) as horizons
    from (
        select run_id, ticker, horizon from results.trials
        union
        select run_id, ticker, horizon from results.folds
        union
        select run_id, ticker, 1 as horizon from results.minute_tickers
    )
    group by run_id
),

tried as (
    select run_id, list(model order by model) as models from results.models where not is_baseline group by run_id
),

left_out as (
    select run_id, count(distinct ticker) as left_out from results.notes where kind in $left_out group by run_id
)

select
    run_id, study, coalesce(tickers, []) as tickers, coalesce(horizons, [1]) as horizons,
    coalesce(models, []) as models, coalesce(left_out, 0) as left_out, preset, status, leaky, simulated, started_at
from results.runs
left join studied using (run_id)
left join tried using (run_id)
left join left_out using (run_id)
order by run_id desc
