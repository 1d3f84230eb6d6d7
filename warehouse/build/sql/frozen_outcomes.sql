-- What holding each stock returned, and its label. Neither is known if it is sold after $end.
with volumes as (
    select
        ticker,
        date as feature_date,
        avg(close * volume) over (partition by ticker order by date rows 62 preceding)::float as dollar_volume
    from raw.daily_bars
    where date <= $end
),

held as (
    select
        *,
        exit_date <= $end as is_known
    from staging.holding_returns
    where feature_date between $start and $end
)

select
    feature_date as decision_date,
    ticker,
    held.is_ranked,
    ranked.sector,
    volumes.dollar_volume,
    held.entry_date,
    held.exit_date,
    if(held.entry_date <= $end, held.obstacle, null) as obstacle,
    if(is_known, (1 + held.price_return) * (1 + coalesce(held.delisting_return, 0)) - 1, null) as outcome,
    is_known and held.vanished as vanished,
    if(is_known, held.delisting_return, null) as delisting_return,
    if(is_known, labels.y, null) as y,
    if(is_known, labels.known_on, null) as known_on
from held
left join staging.ranked_stocks as ranked using (ticker, feature_date)
left join targets.ranking as labels using (ticker, feature_date)
left join volumes using (ticker, feature_date)
order by decision_date, ticker
