select
    exchange,
    date,
    closes_at,
    row_number() over (partition by exchange order by date) as day_number
from {{ source('raw', 'sessions') }}
