with stocks as (
    select * from {{ ref('ranked_stocks') }}
    where cik in (select counts.cik from {{ ref('share_counts') }} as counts)
),

listed as (
    select distinct
        ticker,
        cik
    from stocks
),

-- With a split between a period's end and its filing, nothing says which side of it the count is on.
counts as (
    select
        counts.*,
        listed.ticker
    from listed
    inner join {{ ref('share_counts') }} as counts using (cik)
    anti join (from {{ ref('share_splits') }} where new_shares is distinct from 1) as splits
        on listed.ticker = splits.ticker and counts.period_end < splits.date and counts.filed >= splits.date
),

last_filed as (
    select
        stocks.ticker,
        stocks.feature_date,
        counts.filed,
        counts.shares
    from stocks
    asof join counts on stocks.ticker = counts.ticker and stocks.cik = counts.cik and stocks.as_of >= counts.known_at
    where {{ is_fresh('counts.period_end', 'stocks.feature_date') }}
),

adjusted as (
    select
        last_filed.ticker,
        last_filed.feature_date,
        last_filed.filed,
        last_filed.shares * coalesce(product(splits.new_shares), 1) as shares
    from last_filed
    left join {{ ref('share_splits') }} as splits
        on
            last_filed.ticker = splits.ticker
            and last_filed.filed < splits.date and last_filed.feature_date >= splits.date
    group by last_filed.ticker, last_filed.feature_date, last_filed.filed, last_filed.shares
    having count(splits.new_shares) = count(splits.date)
),

-- A split may hide in a move that counts as no return, or before the first bar.
stretches as (
    select
        ticker,
        min(date) as starts_on
    from {{ ref('daily_bars') }}
    group by ticker, stretch
)

select
    adjusted.ticker,
    adjusted.feature_date,
    adjusted.filed,
    adjusted.shares,
    bars.traded_close,
    adjusted.shares * bars.traded_close as market_value
from adjusted
inner join {{ ref('traded_bars') }} as bars on adjusted.ticker = bars.ticker and adjusted.feature_date = bars.date
anti join stretches
    on
        adjusted.ticker = stretches.ticker
        and adjusted.filed < stretches.starts_on and adjusted.feature_date >= stretches.starts_on
-- Fewer shares than change hands in a day are a shell company's, or were counted in thousands.
where adjusted.shares > coalesce(bars.traded_volume, 0)
