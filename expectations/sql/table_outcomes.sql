-- Rows of a user's table, each with the returns from the first close that may use it. Tickers are drawn until
-- there are rows enough. A row of the whole market meets each ticker of the sample.
with own as (
    select * from table_rows
    where ticker in (
        select ticker from table_rows
        semi join staging.daily_bars using (ticker)
        group by ticker
        qualify sum(count(*)) over (order by hash(ticker)) - count(*) < $most_rows
    )
),

closes as (
    select
        ticker,
        date,
        as_of,
        [
            lead(close, 1) over days / close, lead(close, 5) over days / close, lead(close, 21) over days / close
        ] as growth
    from staging.daily_bars
    where ticker in (select own.ticker from own)
    window days as (partition by ticker, series_number order by date)
)

select
    own.* exclude (ticker, date, known_at),
    closes.date as "first close",
    closes.growth[1] as "1 ahead",
    closes.growth[2] as "5 ahead",
    closes.growth[3] as "21 ahead"
from own
asof inner join closes on own.ticker = closes.ticker and own.known_at <= closes.as_of
where closes.as_of < own.known_at + interval 7 day
