-- A few stocks that stand for the universe. They share a sector, so that they have peers, and two join after $cut.
with stocks as (
    select
        ticker,
        min(feature_date) > $cut as joins_later,
        bool_or(feature_date = $cut) as is_ranked,
        (hash(min(sector), $seed), hash(ticker, $seed)) as draw
    from staging.ranked_stocks
    group by ticker
),

listed_by_then as (
    select ticker from staging.daily_bars
    where date = $cut
)

select
    ticker,
    joins_later
from stocks
semi join listed_by_then using (ticker)
where joins_later or is_ranked
qualify row_number() over (partition by joins_later order by draw) <= if(joins_later, 2, 6)
order by ticker
