{{ config(materialized='ephemeral') }}

-- EWMA, GARCH and HAR each meet the historical mean, and any other model meets all four.
with outcomes as (
    select
        {{ window_key() }},
        feature_date,
        target_date,
        {{ mid_rank('realised', window_key()) }} / (1 + count(*) over (partition by {{ window_key() }})) - 0.5 as place
    from {{ ref('volatility_losses') }}
    where model = 'historical_mean'
),

windows as (
    select
        {{ window_key() }},
        any_value(stride) as stride,
        list(target_date order by target_date) as days,
        list(ranked.place order by target_date) as places
    from ({{ spaced_days('outcomes', window_key()) }}) as spaced
    inner join outcomes as ranked using ({{ window_key() }}, target_date)
    group by all
),

series as (
    select
        {{ series_key() }},
        list(qlike order by target_date) as losses,
        list(ln(forecast) order by target_date) as levels,
        -- What is left of the loss after that of a forecast which knew the outcome.
        avg(qlike - ln(nullif(realised, 0)) - 1) as avoidable_loss
    from {{ ref('volatility_losses') }}
    group by all
),

paired as (
    select
        windows.*,
        own.model,
        rival.model as baseline,
        own.model in {{ volatility_baselines() }} as is_standard,
        len(days) as n,
        list_transform(list_zip(rival.losses, own.losses), lambda pair: pair[1] - pair[2]) as gains,
        list_transform(list_zip(own.levels, rival.levels), lambda pair: pair[1] - pair[2]) as leans,
        list_avg(own.levels) - list_avg(rival.levels) as mean_lean,
        list_avg(own.losses) as score,
        list_avg(rival.losses) - score as effect,
        effect / nullif(rival.avoidable_loss, 0) as share_avoided
    from series as own
    inner join series as rival using ({{ window_key() }})
    inner join windows using ({{ window_key() }})
    where
        own.model != 'historical_mean' and rival.model in {{ volatility_baselines() }}
        and (rival.model = 'historical_mean' or not is_standard)
),

-- A standard model nests the mean, so the null is that volatility cannot be forecast: its forecasts do not covary
-- with the ranks of the outcomes. Any other gets Diebold and Mariano's test. Calm and wild spells last, and so does
-- one model's lead, so that test allows for about a month of further lags.
listed as (
    select
        * exclude (gains, leans, places, mean_lean),
        ceil(n / stride)::bigint as n_periods,
        list_sum(gains) > list_max(gains) as beats_baseline,
        case
            when is_standard then list_transform(list_zip(leans, places), lambda pair: (pair[1] - mean_lean) * pair[2])
            else gains
        end as terms,
        stride + case when is_standard then 0 else least(21, n // 25) end as overlap,
        greatest(n / (2 * overlap - 1), 1) as df
    from paired
),

tested as (
    {{ evidence('listed') }}
)

select * from tested
