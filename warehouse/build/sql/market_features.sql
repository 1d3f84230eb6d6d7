-- The features of the study's own index, from its last close that was public at the stock's.
with closes as (
    select
        known_at,
        close
    from staging.daily_bars
    where ticker = $market
),

paired as (
    select
        bars.ticker,
        bars.date,
        bars.close,
        -- No holiday is longer.
        if(bars.as_of - closes.known_at <= interval 14 day, closes.close, null) as market
    from staging.daily_bars as bars
    asof left join closes on bars.as_of >= closes.known_at
),

windowed as (
    select
        ticker,
        date,
        market / lag(market) over days - 1 as market_return_1,
        market / lag(market, 5) over days - 1 as market_return_5,
        count(market) over last_month = 20 as has_market,
        least(stddev_samp(close) over last_month / close, stddev_samp(market) over last_month / market) as spread,
        corr(close, market) over last_month as correlation
    from paired
    window
        days as (partition by ticker order by date),
        last_month as (partition by ticker order by date rows 19 preceding)
)

select
    ticker,
    date as feature_date,
    market_return_1,
    market_return_5,
    if(has_market, if(spread > 1e-9, correlation, 0), null) as market_correlation_20
from windowed
