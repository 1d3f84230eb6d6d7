-- Exchanges whose stocks usually close at another instant than most. A half day here and there does no harm.
with closes as (
    select
        ranked.*,
        listings.exchange,
        mode(ranked.known_at order by ranked.known_at) over (partition by feature_date) as usual_close
    from staging.ranked_stocks as ranked
    inner join raw.tickers as listings using (ticker)
    where (select count(distinct tickers.exchange) from raw.tickers) > 1
)

select
    (select mode(most.exchange) from closes as most) as usual_exchange,
    exchange,
    list(distinct ticker order by ticker) as tickers
from closes
group by exchange
having avg((known_at != usual_close)::integer) > 0.1
order by exchange
