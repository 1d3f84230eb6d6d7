-- How much of the universe is in studied_days, between its first day and its last: in all, and then in each year.
with studied as (
    select distinct * from studied_days
),

-- The days of each market are those on which any studied ticker of it has a bar.
market_days as (
    select distinct
        exchange,
        date
    from studied
    inner join raw.tickers using (ticker)
),

-- A member with no prices, or in a market that is not studied, is taken to trade where most do.
spells as (
    select
        ticker,
        coalesce(start_date, '-infinity') as first_day,
        coalesce(end_date, 'infinity') as last_day,
        coalesce(
            if(exchange in (select market_days.exchange from market_days), exchange, null),
            (
                select mode(listed.exchange order by listed.exchange) from raw.tickers as listed
                semi join studied using (ticker)
            )
        ) as market
    from raw.universe
    left join raw.tickers using (ticker)
),

member_days as (
    select
        spells.ticker,
        market_days.date,
        min(spells.last_day) as leaves_on
    from spells
    inner join market_days on spells.market = market_days.exchange and market_days.date between first_day and last_day
    group by all
),

members as (
    select
        ticker,
        year(date) as year_number,
        count(*) as days,
        count(studied.date) as days_studied,
        min(leaves_on) as leaves_on
    from member_days
    left join studied using (ticker, date)
    group by grouping sets ((ticker), (ticker, year_number))
)

select
    year_number,
    count(*) as members,
    count(*) filter (where days_studied = 0) as absent,
    -- A list that was saved on one day often ends every spell on that day.
    count(*) filter (where leaves_on < least(
        (select max(studied.date) from studied), (select max(spells.last_day) from spells)
    )) as leavers,
    sum(days) as member_days,
    sum(days_studied) as days_studied
from members
group by year_number
order by year_number nulls first
