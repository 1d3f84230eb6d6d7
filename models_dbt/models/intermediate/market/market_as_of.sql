with instants as (
    select distinct as_of from {{ ref('daily_bars') }}
),

new_york as (
    select * from {{ ref('trading_days') }}
    where exchange = 'XNYS'
),

closes as (
    select
        bars.ticker as series,
        bars.date,
        bars.known_at,
        bars.close,
        new_york.day_number
    from {{ ref('daily_bars') }} as bars
    inner join new_york on bars.date = new_york.date
    where bars.ticker in {{ market_series() }}
),

wanted as (
    select
        instants.as_of,
        new_york.day_number,
        unnest({{ market_series() }}) as series
    from instants
    asof join new_york on instants.as_of >= new_york.closes_at
)

select
    wanted.as_of,
    wanted.series,
    closes.date,
    closes.close
from wanted
asof join closes on wanted.series = closes.series and wanted.as_of >= closes.known_at
where wanted.day_number - closes.day_number <= 5
