-- A first look at the bars of one load, each by itself.
with judged as (
    select
        *,
        case
            when least(open, high, low, close) <= 0 then 'price at or below zero'
            when high < low then 'high below low'
            when greatest(open, close) > high * 1.001 or least(open, close) < low * 0.999
                then 'open or close outside the range'
            when volume < 0 then 'negative volume'
            when known_at > now() then 'not yet closed'
        end as fault
    from raw.minute_bars
    where load_id = $load
)

select
    fault,
    count(*) over (partition by fault) as total,
    judged.* exclude (fault, vwap, trade_count, known_at, load_id)
from judged
where fault is not null
qualify row_number() over (partition by fault order by ticker, starts_at) <= 5
order by fault, ticker, starts_at
