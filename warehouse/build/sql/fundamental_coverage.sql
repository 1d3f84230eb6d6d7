with stocks as (
    select
        ticker,
        count(ranked.cik) > 0 as has_cik,
        bool_or(ranked.cik in (select filed.cik from staging.trailing_figures as filed)) as has_filings,
        count(market.shares) > 0 and count(market.market_value) = 0 as lacks_price
    from staging.ranked_stocks as ranked
    left join staging.market_values as market using (ticker, feature_date)
    group by ticker
)

select
    list(ticker order by ticker) as tickers,
    coalesce(list(ticker order by ticker) filter (not has_cik), []) as without_cik,
    coalesce(list(ticker order by ticker) filter (has_cik and has_filings is not true), []) as without_filings,
    coalesce(list(ticker order by ticker) filter (lacks_price), []) as without_price,
    exists(from staging.filed_figures where quarters in (2, 3)) as has_10qs,
    exists(from raw.sec_filings where simulated) as simulated
from stocks
