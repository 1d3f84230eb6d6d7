{{ config(materialized='view') }}

with delivered as (
    select
        bars.*,
        jumps.split as shown_split,
        -- A marked split that the closes do not show, on that day or the next, was applied by the vendor.
        case when coalesce(jumps.split, lead(jumps.split) over days) is null then bars.split end as vendor_split,
        count(bars.adj_close) over (partition by bars.ticker) > 0 as has_adj_close,
        lag(bars.close ignore nulls) over days as close_before
    from {{ source('raw', 'daily_bars') }} as bars
    left join (from {{ ref('price_steps') }} where split != 1) as jumps using (ticker, date)
    window days as (partition by bars.ticker order by bars.date)
),

adjustments as (
    select
        *,
        -- Without a split column, only a split that the closes have already shown proves them unadjusted.
        split is not null or count(shown_split) over so_far > 0 as is_marked,
        coalesce(product(nullif(vendor_split, 0)) over later, 1) as vendor_splits,
        -- A vendor multiplies earlier prices by 1 - dividend / close. In adjusted prices the inverse is a sum.
        1 + coalesce(sum(dividend / nullif(close_before, 0)) over later, 0) as vendor_dividends
    from delivered
    window
        so_far as (partition by ticker order by date),
        later as (partition by ticker order by date rows between 1 following and unbounded following)
),

-- Traded prices are whole cents, and adjusted ones are not. That tells whether dividends are in the close,
-- and whether the vendor made an adjustment that the file does not list.
bases as (
    select
        *,
        avg({{ is_whole_cents('close * vendor_splits') }}::integer)
        filter (where close * vendor_splits >= 1) over (partition by ticker) as without_dividends,
        avg({{ is_whole_cents('close * vendor_splits * vendor_dividends') }}::integer)
        filter (where close * vendor_splits >= 1) over (partition by ticker) as with_dividends
    from adjustments
),

undone as (
    select
        *,
        case
            when not has_adj_close and with_dividends > greatest(without_dividends, 0.5) then vendor_dividends
            when without_dividends > 0.5 then 1
        end as dividend_factor
    from bases
)

select
    undone.ticker, -- From this side, a filter on it reaches the windows above.
    date,
    case when undone.is_marked then undone.close * undone.vendor_splits * undone.dividend_factor end as traded_close,
    case
        when undone.is_marked and undone.dividend_factor is not null and bars.volume is not null
            then undone.volume / undone.vendor_splits
    end as traded_volume,
    -- Splits cancel, and a close that stands beside an adjusted one holds no dividends.
    case
        when bars.volume is not null and undone.has_adj_close then undone.close * undone.volume
        else traded_close * traded_volume
    end as dollar_volume,
    bars.known_at
from {{ ref('daily_bars') }} as bars
inner join undone using (ticker, date)
