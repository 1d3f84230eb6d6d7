select
    'tickers' as subject,
    listings.ticker,
    min(jumps.date) as date,
    arg_min(jumps.fall, jumps.date) as previous_close_over_close,
    count(jumps.date) > 0 as failed
from raw.tickers as listings
left join quality.overnight_jumps as jumps on listings.ticker = jumps.ticker and jumps.split is null
group by listings.ticker
