-- The data
select
    format(
        '{}, one-minute bars. Trained from {}, and tested from {} to {}.',
        if(
            count(distinct ticker) > 6,
            format('{:,} tickers', count(distinct ticker)), string_agg(distinct ticker, ', ' order by ticker)
        ),
        min(train_start), min(test_start), max(test_end)
    )
from results.minute_folds
inner join results.minute_tickers using (run_id)
where run_id = $run and ticker = coalesce($ticker, ticker)
