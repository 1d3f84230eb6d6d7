-- Instants at which a leak would show. Early cuts are cheap to rebuild, so most calendar cases are taken early.
with bars as (
    select
        bars.ticker,
        bars.date,
        bars.bar_number,
        if(listings.on_calendar, listings.exchange, 'none') as calendar,
        bars.as_of,
        lead(bars.date) over days as next_date,
        lead(bars.day_number) over days - bars.day_number > 1 as before_hole,
        abs(ln(lead(bars.close) over days / bars.close)) as next_move,
        bars.open is null or bars.high is null or bars.volume is null or bars.volume = 0 as lacks_value,
        percent_rank() over days as progress
    from staging.daily_bars as bars
    inner join raw.tickers as listings on bars.ticker = listings.ticker
    where bars.ticker in (select unnest($tickers)) and listings.on_calendar = $on_calendar
    window days as (partition by bars.ticker order by bars.date)
),

days as (
    select * from bars
    where bar_number >= 50
),

market_gaps as (
    select
        days.as_of,
        series.ticker as series,
        carried.as_of is null as is_too_old
    from days
    cross join (from raw.tickers where ticker in $market_series) as series
    left join staging.market_as_of as carried on days.as_of = carried.as_of and series.ticker = carried.series
    anti join staging.daily_bars as market on series.ticker = market.ticker and days.date = market.date
),

shuffled as (
    select
        *,
        (hash(date, $seed), as_of) as draw
    from days
)

-- The first rows, on every calendar.
select min(as_of) as instant from days
group by calendar
union
-- Each weekday.
select arg_min(as_of, (date > (select min(early.date) + 400 from days as early), draw)) from shuffled
group by isodow(date)
union
-- A month's end, and the middle of a month.
select min(as_of) from days
where month(next_date) != month(date)
union
select arg_min(as_of, draw) from shuffled
where day(date) between 12 and 18 and progress between 0.4 and 0.6
union
-- Inside gaps: in a market series, in the bars, and in a bar's values.
select min(as_of) from market_gaps
group by series, is_too_old
union
select min(as_of) from days
where before_hole
union
select min(as_of) from days
where lacks_value
union
-- The eve of the largest move, and the newest day that has a future.
select arg_max(as_of, next_move) from days
union
select max(as_of) from days
where next_date is not null
union
select max(as_of) from days
having count(next_date) = 0
