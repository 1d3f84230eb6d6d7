-- The US tickers whose bars reach the newest. After a month without bars, a symbol may be another firm's.
with bars as (
    select
        ticker,
        date,
        coalesce(date - lag(date) over (partition by ticker order by date) > 30, true) as follows_a_break
    from raw.daily_bars
    semi join (from raw.tickers where exchange = 'XNYS' and not simulated) as listed using (ticker)
)

select
    ticker,
    max(date) filter (follows_a_break) as unbroken_since,
    min(date) as first_date,
    max(date) as last_date
from bars
group by ticker
qualify last_date >= max(last_date) over () - 10
