with rules as (
    select
        unnest(['long_flat', 'long_short']) as strategy,
        0 as lag
),

traded as (
    {{ backtest('rules') }}
),

days as (
    select
        {{ series_key() }},
        strategy,
        unnest(dates) as target_date,
        unnest(positions) as position,
        unnest(market) as market_return,
        unnest(net) as net_return
    from traded
),

grown as (
    select
        *,
        -- A short position can lose more than everything; then the account stays empty.
        product(greatest(1 + net_return, 0)) over so_far as equity,
        product(1 + market_return) over so_far as buy_and_hold
    from days
    window so_far as (partition by {{ series_key() }}, strategy order by target_date rows unbounded preceding)
)

select
    run_id,
    ticker,
    model,
    horizon,
    strategy,
    target_date,
    equity,
    buy_and_hold,
    1 - equity / greatest(1, max(equity) over so_far) as drawdown,
    position,
    net_return,
    market_return,
    seed,
    fold_offset
from grown
window so_far as (partition by {{ series_key() }}, strategy order by target_date rows unbounded preceding)
