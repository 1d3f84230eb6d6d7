-- A market feature may have a value only if its series had one by then.
with firsts as (
    select
        min(known_at) filter (ticker = '^GSPC') as sp500,
        min(known_at) filter (ticker = '^VIX') as vix,
        min(known_at) filter (ticker = '^TNX') as yield_10y
    from staging.daily_bars
)

select
    'market features' as subject,
    daily.ticker,
    daily.feature_date as date,
    (daily.sp500_return_1 is not null and not coalesce(firsts.sp500 <= bars.as_of, false))
    or (daily.vix is not null and not coalesce(firsts.vix <= bars.as_of, false))
    or (daily.yield_10y is not null and not coalesce(firsts.yield_10y <= bars.as_of, false)) as failed
from features.daily
inner join staging.daily_bars as bars on daily.ticker = bars.ticker and daily.feature_date = bars.date
cross join firsts
