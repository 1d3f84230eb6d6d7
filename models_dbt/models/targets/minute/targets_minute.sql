{{ config(alias='minute') }}

select
    ticker,
    starts_at,
    minutes_after_open,
    lead(starts_at) over unbroken as target_starts_at,
    ln(lead(close) over unbroken / close) as y,
    ln(lead(close, 2) over unbroken / lead(close) over unbroken) as y_delayed
from {{ ref('minute_bars') }}
window unbroken as (partition by stretch order by bar_number)
qualify y is not null
