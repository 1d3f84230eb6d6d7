{{ config(materialized='view') }}

select
    traded.ticker,
    date,
    coalesce(traded.dollar_volume, bars.close * bars.volume) as dollar_volume,
    bars.known_at
from {{ ref('daily_bars') }} as bars
inner join {{ ref('traded_bars') }} as traded using (ticker, date)
