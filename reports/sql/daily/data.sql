-- The data
select
    format(
        '{}, daily bars. Forecasts of {} to {}: {} day{}{}.{}',
        if(
            count(distinct ticker) > 6,
            format('{:,} tickers', count(distinct ticker)), string_agg(distinct ticker, ', ' order by ticker)
        ),
        min(first_date),
        max(last_date),
        if(min(n) = max(n), format('{:,}', max(n)), format('{:,} to {:,}', min(n), max(n))),
        if(max(n) = 1, '', 's'),
        if(count(distinct ticker) > 1, ' a ticker', ''),
        if(
            count(distinct row(seed, fold_offset)) > 1,
            ' The verdict counts every seed and grid of folds; an exhibit shows the first unless it says otherwise.', ''
        )
    )
from metrics.model_comparison
where run_id = $run and ticker = coalesce($ticker, ticker)
