with bars as (
    select
        ticker,
        date,
        split,
        adj_close is not null as has_adj_close,
        {{ previous('close') }} / close as close_fall,
        {{ previous('close') }} / nullif(open, 0) as open_fall,
        adj_close / close / {{ previous('adj_close / close') }} as adjustment_step
    from {{ batch_of(source('raw', 'daily_bars')) }}
    anti join (from {{ ref('bar_faults') }} where set_aside) using (ticker, date)
    where {{ is_price() }}
),

-- A split on a day with no usable bar shows in the next one.
marks as (
    select
        marked.ticker,
        min(usable.date) as date,
        any_value(marked.split) as split
    from (
        select
            ticker,
            date,
            split
        from {{ batch_of(source('raw', 'daily_bars')) }}
        where split > 0 and split != 1
    ) as marked
    inner join bars as usable on marked.ticker = usable.ticker and marked.date <= usable.date
    group by marked.ticker, marked.date
),

moves as (
    select
        bars.ticker,
        bars.date,
        bars.adjustment_step,
        bars.close_fall as fall,
        declared.split as declared_split,
        marks.split as marked_split,
        -- A split moves the open and the close alike, and the lesser move is the safer evidence.
        least(abs(ln(bars.close_fall)), abs(ln(bars.open_fall))) as size,
        bars.split is null and not bars.has_adj_close as is_unmarked_source,
        abs(coalesce(bars.open_fall, bars.close_fall) - 1.5) < 0.025
        and abs(bars.close_fall - 1.5) < 0.1 as fits_3_for_2
    from bars
    left join {{ source('raw', 'declared_moves') }} as declared using (ticker, date)
    left join marks using (ticker, date)
    where bars.close_fall is not null
),

explained as (
    select
        *,
        case
            -- A mark that the prices do not bear out was applied at the source. Under 1.2 they cannot tell.
            when abs(ln(fall / declared_split)) < abs(ln(fall)) then declared_split
            when declared_split is not null then 1
            when abs(ln(marked_split)) > ln(1.2) and abs(ln(fall / marked_split)) < abs(ln(fall)) then marked_split
            when abs(ln(adjustment_step)) > ln(1.4) then adjustment_step
            when is_unmarked_source and (size > ln(1.8) or fits_3_for_2) then null
            else 1
        end as split
    from moves
)

select
    ticker,
    date,
    fall,
    split,
    coalesce(abs(ln(adjustment_step / split)) < abs(ln(adjustment_step)), false) as in_adj_close
from explained
where split is distinct from 1
