{{ config(materialized='view') }}

with members as (
    select
        bars.ticker,
        bars.date,
        bars.as_of,
        bars.known_at,
        spells.start_date,
        spells.sector,
        spells.cik
    from {{ ref('stock_bars') }} as bars
    left join {{ source('raw', 'universe') }} as spells
        on
            bars.ticker = spells.ticker
            and bars.date between coalesce(spells.start_date, '-infinity') and coalesce(spells.end_date, 'infinity')
    where spells.ticker is not null or not exists (from {{ source('raw', 'universe') }})
)

select
    members.*,
    listings.exchange,
    listings.on_calendar
from members
inner join {{ source('raw', 'tickers') }} as listings using (ticker)
