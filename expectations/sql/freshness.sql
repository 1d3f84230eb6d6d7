-- A ticker that has left the universe is not expected to have new bars.
select
    'tickers' as subject,
    ticker,
    max(date) as date,
    current_date - max(date) as days_old,
    days_old > 10 as failed
from raw.daily_bars
where
    ticker not in (
        select universe.ticker from raw.universe
        group by universe.ticker
        having max(coalesce(universe.end_date, 'infinity')) < current_date
    )
group by ticker
