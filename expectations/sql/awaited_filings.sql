-- The decision at which most stocks had ended a period and not yet filed it, and a few of them.
-- Those with a market value come first, so that a later split is tried on one.
with periods as (
    select
        cik,
        period_end,
        min(known_at) as known_at
    from raw.sec_facts
    where quarters > 0 and cik in (select stocks.cik from staging.ranked_stocks as stocks)
    group by all
    having min(known_at)::date - period_end < 120
),

waiting as (
    select distinct
        stocks.ticker,
        stocks.feature_date,
        stocks.known_at
    from staging.ranked_stocks as stocks
    inner join periods
        on stocks.cik = periods.cik and stocks.feature_date >= periods.period_end and stocks.known_at < periods.known_at
)

select
    min(waiting.known_at) as instant,
    list(ticker order by market.market_value is null, hash(ticker, $seed))[:3] as tickers
from waiting
left join staging.market_values as market using (ticker, feature_date)
group by feature_date
order by count(market.market_value) desc, count(*) desc, feature_date desc
limit 1
