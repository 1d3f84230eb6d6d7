-- A first look at the bars of one load, each by itself. The build's checks also compare neighbours.
with judged as (
    select
        bars.*,
        case
            when close is null then 'no close'
            when ticker != '^TNX' and (close <= 0 or open < 0 or high <= 0 or low <= 0) then 'price at or below zero'
            when high < low * (1 - 1e-6) then 'high below low'
            when greatest(open, close) > high * 1.01 or least(nullif(open, 0), close) < low * 0.99
                then 'open or close far outside the range'
            when volume < 0 then 'negative volume'
            when known_at > now() then 'not yet closed'
            when on_calendar and closes_at is null then 'bar on a closed day'
        end as fault
    from raw.daily_bars as bars
    inner join raw.tickers using (ticker)
    left join raw.sessions using (exchange, date)
    where load_id = $load
)

select
    fault,
    count(*) over (partition by fault) as total,
    judged.* exclude (fault, adj_close, dividend, split, known_at, load_id)
from judged
where fault is not null
qualify row_number() over (partition by fault order by ticker, date) <= 5
order by fault, ticker, date
