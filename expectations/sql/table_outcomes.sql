-- Rows of a user's table, each with the returns from the first close that may use it. Tickers are drawn until
-- there are rows enough. A row of the whole market meets each ticker of the sample.
with drawn as (
    select ticker from table_rows
    semi join staging.daily_bars using (ticker)
    group by ticker
    qualify sum(count(*)) over (order by hash(ticker)) - count(*) < $most_rows
),

closes as (
    select
        ticker,
        date,
        as_of,
        lead(close, 1) over days / close as _ahead_1,
        lead(close, 5) over days / close as _ahead_5,
        lead(close, 21) over days / close as _ahead_21
    from staging.daily_bars
    semi join drawn using (ticker)
    window days as (partition by ticker, series_number order by date)
)

-- No column of the user's begins with an underscore.
select
    own.* exclude (ticker, date, known_at),
    closes.date as _first_close,
    closes._ahead_1,
    closes._ahead_5,
    closes._ahead_21
from table_rows as own
asof inner join closes on own.ticker = closes.ticker and own.known_at <= closes.as_of
where closes.as_of < own.known_at + interval 7 day
