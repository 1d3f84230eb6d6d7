{{ config(materialized='ephemeral') }}

-- A day is one observation, however many tickers it has.
with listed as (
    select
        run_id,
        model,
        horizon,
        measure,
        count(*) as n,
        avg(with_score) as score,
        avg(with_score - without_score) as effect,
        list(date order by date) as days,
        list(term order by date) as terms,
        list(second_term order by date) filter (where second_term is not null) as second_terms,
        -- One model's lead in forecasting volatility lasts, so about a month of further lags counts.
        horizon + case when measure = 'QLIKE' then least(21, n // 25) else 0 end as overlap,
        n / (2 * overlap - 1) - (overlap = 1)::integer as df
    from {{ source('results', 'added_days') }}
    inner join {{ source('results', 'added_trials') }} using (run_id, model, horizon)
    group by run_id, model, horizon, measure
),

second_listed as (
    select
        run_id,
        model,
        horizon,
        days,
        second_terms as terms,
        overlap
    from listed
),

second_tests as (
    select
        run_id,
        model,
        horizon,
        main_statistic as baseline_statistic
    from ({{ evidence('second_listed') }})
)

select
    * exclude (second_terms, df),
    greatest(df, 1) as df,
    ceil(n / horizon)::bigint as n_periods,
    spread / n as se
from ({{ evidence('listed') }})
inner join second_tests using (run_id, model, horizon)
