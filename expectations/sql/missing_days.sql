with spans as (
    select
        ticker,
        min(date) as first_date,
        max(date) as last_date
    from raw.daily_bars
    group by ticker
)

select
    'raw.daily_bars' as subject,
    spans.ticker,
    sessions.date,
    bars.date is null as failed
from spans
inner join raw.tickers as listings on spans.ticker = listings.ticker and listings.on_calendar
inner join raw.sessions
    on listings.exchange = sessions.exchange and sessions.date between spans.first_date and spans.last_date
left join raw.daily_bars as bars on spans.ticker = bars.ticker and sessions.date = bars.date
