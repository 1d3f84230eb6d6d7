-- Days of different kinds, each with an instant inside it at which a leak would show.
with days as (
    select
        ticker,
        date,
        count(*) as bars,
        hash(ticker, date, $seed) as draw,
        min(starts_at) as first_bar,
        max(starts_at) as last_bar,
        arg_min(starts_at, hash(starts_at, $seed)) as any_bar,
        arg_max(starts_at, abs(log_return)) as largest_move
    from features.minute
    where ticker in (select unnest($tickers)) and date between $start and $end
    group by ticker, date
),

cuts as (
    -- The first row, and the last that has a future.
    select arg_min((ticker, date, first_bar + interval 1 minute), (date, ticker)) as cut from days
    union
    select arg_max((ticker, date, last_bar), (date, ticker)) as cut from days
    union
    -- The shortest day: a half day, or one with minutes missing.
    select arg_min((ticker, date, any_bar + interval 1 minute), (bars, draw)) as cut from days
    union
    -- Just before a day's largest move, and at random.
    select arg_min((ticker, date, largest_move), draw) as cut from days
    union
    select arg_max((ticker, date, any_bar + interval 1 minute), draw) as cut from days
)

select
    cut[1] as ticker,
    cut[2] as date,
    cut[3] as instant
from cuts
order by instant, ticker
