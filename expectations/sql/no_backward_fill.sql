-- A market feature may have a value only if its series had a recent one by then.
with available as (
    select
        as_of,
        bool_or(series = '^GSPC') as has_sp500,
        bool_or(series = '^VIX') as has_vix,
        bool_or(series = '^TNX') as has_yield
    from staging.market_as_of
    group by as_of
)

select
    'market features' as subject,
    daily.ticker,
    daily.feature_date as date,
    (coalesce(sp500_return_1, sp500_return_5, sp500_correlation_20) is not null and has_sp500 is not true)
    or (coalesce(daily.vix, daily.vix_change) is not null and has_vix is not true)
    or (coalesce(daily.yield_10y, daily.yield_10y_change) is not null and has_yield is not true) as failed
from features.daily
inner join staging.daily_bars as bars on daily.ticker = bars.ticker and daily.feature_date = bars.date
left join available on bars.as_of = available.as_of
