{# A series is one row whose columns are lists in time order. That makes a lag a slice, and sorts each series once.
   A lambda must read columns of an earlier step: an alias from its own select is worked out again for each item. #}

{% macro round_trip_bps() -%}
    7.5::double
{%- endmacro %}

{# Trade every series of metrics.trade_series under every row of `rules` (strategy, cost_bps, lag).
   Adds the lists `positions`, `held` (the position before each), `trades` and `net`. #}
{% macro backtest(rules) -%}
    with positioned as (
        select
            *,
            len(market) as n_tested,
            list_transform(
                if(lag = 0, calls, late_calls), lambda side: if(strategy = 'long_flat', greatest(side, 0), side)
            ) as positions,
            list_prepend(0, positions) as held
        from {{ ref('trade_series') }}
        cross join {{ rules }}
    ),

    traded as (
        select *, list_transform(range(1, n_tested + 1), lambda i: abs(positions[i] - held[i])) as trades
        from positioned
    )

    select
        *,
        list_transform(range(1, n_tested + 1), lambda i: positions[i] * market[i] - trades[i] * cost_bps / 2e4) as net
    from traded
{%- endmacro %}

{# Regress the list `net` on the list `market`. Adds beta, yearly alpha, its standard error, and t and p, upper tail.
   A position that never changes is the market or its mirror, so it has nothing to test. #}
{% macro alpha_regression(relation) -%}
    with moments as (
        select
            *,
            list_avg(market) as market_mean,
            nullif(list_var_pop(market), 0) as market_variance,
            list_avg(net) as net_mean,
            (list_dot_product(net, market) / n_tested - net_mean * market_mean) / market_variance as beta,
            net_mean - beta * market_mean as intercept,
            n_tested > 2 and beta is not null and list_min(positions) < list_max(positions) as testable
        from {{ relation }}
    ),

    residuals as (
        select
            *,
            list_transform(
                range(1, n_tested + 1), lambda i: if(testable, net[i] - intercept - beta * market[i], 0)
            ) as errors
        from moments
    ),

    -- What each day adds to the intercept's error.
    influences as (
        select
            *,
            list_transform(range(1, n_tested + 1), lambda i: errors[i] / n_tested * (
                1 - coalesce(market_mean / market_variance, 0) * (market[i] - market_mean)
            )) as influence
        from residuals
    ),

    variances as (
        select
            *,
            {{ newey_west_variance('influence', newey_west_lags('n_tested')) }} as robust_variance,
            list_dot_product(errors, errors) / (n_tested - 2) / n_tested
            * (1 + market_mean * market_mean / market_variance) as plain_variance
        from influences
    )

    select
        *,
        252 / horizon * intercept as alpha,
        if(robust_variance > 0, 252 / horizon * sqrt(robust_variance), null) as alpha_se,
        alpha / alpha_se as alpha_t,
        if(alpha_se is null, null, intercept / sqrt(plain_variance)) as alpha_t_plain,
        {{ student_t_cdf('-alpha_t', 'n_tested - 2') }} as alpha_p
    from variances
{%- endmacro %}

{# Bailey and Lopez de Prado (2014): the probability that the true Sharpe ratio of the list `returns` is above the
   best that `tries` worthless strategies would show. `sharpe` is per period. #}
{% macro deflated_sharpe(sharpe, returns, tries) -%}
    {%- set euler = 0.5772156649015329 -%}
    {%- set expected_best -%}
        if({{ tries }} = 1, 0, {{ 1 - euler }} * {{ normal_critical('1 / greatest(2, ' ~ tries ~ ')') }}
        + {{ euler }} * {{ normal_critical('exp(-1) / ' ~ tries) }})
    {%- endset -%}
    {%- set variance -%}
        (1 - list_skewness({{ returns }}) * {{ sharpe }} + (list_kurtosis({{ returns }}) + 2) / 4 * pow({{ sharpe }}, 2))
    {%- endset -%}
    {%- set excess = '(' ~ sharpe ~ ' * sqrt(len(' ~ returns ~ ') - 1) - ' ~ expected_best ~ ')' -%}
    {{ normal_cdf(excess ~ ' / sqrt(if(' ~ variance ~ ' > 0, ' ~ variance ~ ', null))') }}
{%- endmacro %}
