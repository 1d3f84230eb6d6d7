{{ config(alias='volatility', materialized='view') }}

-- Decimals add up exactly, so a later bar changes no digit of an earlier target.
with sums as (
    select
        ticker,
        date,
        sum(coalesce(pow(ln(close / last_close), 2), 0)::decimal(28, 18)) over (
            partition by ticker order by date
        ) as squares
    from {{ ref('daily_bars') }}
)

select
    periods.ticker,
    periods.feature_date,
    periods.horizon,
    periods.target_date,
    (at_end.squares - at_start.squares)::double / periods.horizon as variance
from {{ ref('targets_daily') }} as periods
inner join sums as at_start on periods.ticker = at_start.ticker and periods.feature_date = at_start.date
inner join sums as at_end on periods.ticker = at_end.ticker and periods.target_date = at_end.date
