-- The data
select
    format(
        '{}, daily bars. Forecasts of the mean squared daily return, {} to {}: {} days{}.',
        if(
            count(distinct ticker) > 6,
            format('{:,} tickers', count(distinct ticker)), string_agg(distinct ticker, ', ' order by ticker)
        ),
        min(first_date),
        max(last_date),
        if(min(n) = max(n), format('{:,}', max(n)), format('{:,} to {:,}', min(n), max(n))),
        if(count(distinct ticker) > 1, ' a ticker', '')
    )
from metrics.volatility_scores
where run_id = $run and ticker = coalesce($ticker, ticker)
