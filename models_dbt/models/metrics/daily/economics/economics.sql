{{ config(meta={'kept': true}) }}

with rules as (
    select
        unnest(['long_flat', 'long_short']) as strategy,
        0 as lag
),

traded as (
    {{ backtest('rules') }}
),

regressed as (
    {{ alpha_regression('traded') }}
),

measured as (
    select
        * exclude (dates, overnight, long_shares, on_time),
        -- Until the open, the account still holds the old position.
        list_transform(periods, lambda i: (
            (1 + held[i] * overnight[i]) * (1 + positions[i] * (market[i] - overnight[i]) / (1 + overnight[i]))
            - 1 - trades[i] * charge
        )) as net_from_open,
        list_avg(net_from_open) as open_mean,
        (list_dot_product(net_from_open, market) / n_tested - open_mean * market_mean) / market_variance as open_beta,
        net_mean / nullif(list_stddev_samp(net), 0) as period_sharpe
    from regressed
),

tries as (
    select
        run_id,
        count(*) as n_tries
    from {{ source('results', 'trials') }}
    group by all
)

select
    run_id,
    ticker,
    model,
    horizon,
    strategy,
    alpha,
    alpha_t,
    alpha_p,
    beta,
    case when has_opens then periods_a_year * (open_mean - open_beta * market_mean) end as alpha_next_open,
    period_sharpe * sqrt(periods_a_year) as sharpe,
    market_mean / nullif(list_stddev_samp(market), 0) * sqrt(periods_a_year) as buy_and_hold_sharpe,
    {{ deflated_sharpe('period_sharpe', 'net', 'coalesce(n_tries, 1)') }} as deflated_sharpe,
    {{ max_drawdown('net') }} as max_drawdown,
    list_avg(positions) as exposure,
    periods_a_year * list_avg(trades) as turnover,
    periods_a_year * net_mean as annual_return,
    periods_a_year * market_mean as buy_and_hold_return,
    alpha_se,
    alpha - 2 * alpha_se as alpha_lower,
    alpha + 2 * alpha_se as alpha_upper,
    alpha_t_plain,
    cost_bps,
    periods_a_year,
    n_tested,
    seed,
    fold_offset
from measured
left join tries using (run_id)
order by {{ series_key() }}, strategy
