with bars as (
    select
        bars.ticker,
        bars.series_number,
        bars.date,
        bars.close,
        case
            when bars.volume = 0 then 'halt'
            when {{ is_at_price_limit('bars', 'listings.exchange') }} then 'price limit'
        end as obstacle
    from {{ batch_of(ref('daily_bars')) }} as bars
    inner join {{ source('raw', 'tickers') }} as listings using (ticker)
),

ranked as (
    select * from {{ batch_of(ref('ranked_stocks')) }}
),

securities as (
    select
        ticker,
        series_number,
        min(date) as first_bar,
        max(date) as last_bar
    from bars
    group by all
),

periods as (
    select
        securities.*,
        decisions.feature_date,
        decisions.entry_date,
        decisions.exit_date,
        ranked.ticker is not null as is_ranked
    from securities
    inner join {{ ref('decision_dates') }} as decisions on decisions.feature_date between first_bar and last_bar
    left join ranked on securities.ticker = ranked.ticker and decisions.feature_date = ranked.feature_date
    qualify decisions.feature_date >= min(ranked.feature_date) over (partition by securities.ticker)
),

data_end as (
    select max(date) as last_day from {{ ref('stock_bars') }}
),

entered as (
    select
        periods.*,
        bars.close as entry_close,
        case
            when entry_date > last_day then null
            when bars.date = entry_date then bars.obstacle
            when last_bar > entry_date then 'halt'
            else 'no bar'
        end as obstacle,
        last_day
    from periods
    cross join data_end
    asof join bars
        on periods.ticker = bars.ticker and periods.series_number = bars.series_number and entry_date >= bars.date
),

held as (
    select
        entered.*,
        bars.date as marked_on,
        if(exit_date <= last_day, bars.close / entry_close - 1, null) as price_return,
        -- Prices that stop within a week of the newest may only be late.
        exit_date <= last_day and last_bar >= entry_date and last_bar < least(exit_date, last_day - 7) as vanished
    from (from entered where is_ranked or obstacle is not null) as entered
    asof join bars
        on entered.ticker = bars.ticker and entered.series_number = bars.series_number and exit_date >= bars.date
),

delistings as (
    select
        ticker,
        max(end_date) as end_date,
        arg_max(delisting_return, coalesce(end_date, 'infinity')) as delisting_return
    from {{ source('raw', 'universe') }}
    where delisting_return is not null
    group by ticker
)

select
    held.ticker,
    feature_date,
    is_ranked,
    entry_date,
    exit_date,
    obstacle,
    price_return,
    vanished,
    if(vanished, delistings.delisting_return, null) as delisting_return,
    -- That prices never resume is known only later, so a label goes by the spell's end alone.
    if(marked_on < exit_date and delistings.end_date <= exit_date, delistings.delisting_return, null) as known_delisting
from held
left join delistings using (ticker)
