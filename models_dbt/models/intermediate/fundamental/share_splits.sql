with marked as (
    select
        ticker,
        date,
        if(split != 1, split, marked_split) as ratio
    from {{ ref('price_steps') }}
    where split != 1 or marked_split != 1
),

-- The larger side of the ratio: 1.5 for 3:2, and 8 for 1:8.
sized as (
    select
        *,
        greatest(ratio, 1 / ratio) as size
    from marked
)

-- Vendors record a spin-off as a split in an odd ratio. It changes no share count, but a reverse split may hide in it.
select
    ticker,
    date,
    ratio,
    case
        when size > 1.5 and abs(size / round(size) - 1) < 0.002 then ratio
        when abs(12 * size - round(12 * size)) < 0.005 and size > 1.2 then ratio
        when ratio > 1 then 1
    end as new_shares
from sized
