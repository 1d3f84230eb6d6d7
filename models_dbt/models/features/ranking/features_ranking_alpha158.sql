{{ config(
    alias='ranking_alpha158', tags='ranking_alpha158', materialized='view',
    post_hook='{{ describe_columns(alpha158_columns()) }}'
) }}
{% set security = 'ticker, series_number' %}

with ranked as (
    select
        ticker,
        feature_date as date,
        true as is_ranked
    from {{ batch_of(ref('ranked_stocks')) }}
),

-- Windows are most of the cost, so bars that none of them needs are dropped first.
marked as (
    select
        bars.*,
        ranked.is_ranked,
        {{ previous('volume', 1, security) }} as last_volume,
        min(bar_number) filter (ranked.is_ranked) over (partition by ticker) as first_ranked,
        max(bar_number) filter (ranked.is_ranked) over (partition by ticker) as last_ranked
    from {{ batch_of(ref('daily_bars')) }} as bars
    left join ranked using (ticker, date)
),

bars as (
    select
        *,
        -- Two equal prices can differ in their last digits once they are adjusted.
        (close - last_close) * (abs(close - last_close) > 1e-7 * close)::integer as price_change,
        abs(price_change / last_close) * volume as flow,
        ln(nullif(volume, 0)) as log_volume,
        ln(volume / nullif(last_volume, 0) + 1) as volume_growth
    from marked
    where bar_number between first_ranked - 60 and last_ranked
),

windowed as (
    select
        ticker,
        date as feature_date,
        is_ranked,
        bar_number,
        open,
        high,
        low,
        close,
        row_number() over (partition by {{ security }} order by date) as bars_so_far,
        {% for days in alpha158_lengths() %}
            {% set frame = last_rows(days, security) %}
            {{ previous('close', days, security) }} as close_ago{{ days }},
            least(bars_so_far, {{ days }}) as n{{ days }},
            avg(close) over {{ frame }} as mean{{ days }},
            stddev_samp(close) over {{ frame }} as sd{{ days }},
            regr_slope(close, bar_number) over {{ frame }} as slope{{ days }},
            quantile_cont(close, [0.2, 0.8]) over {{ frame }} as fifths{{ days }},
            rank(order by close::float) over {{ frame }} as place{{ days }},
            cume_dist(order by close::float) over {{ frame }} as share_up_to{{ days }},
            max(high) over {{ frame }} as top{{ days }},
            min(low) over {{ frame }} as bottom{{ days }},
            {{ bar_of_extreme('high', 1, frame) }} as top_bar{{ days }},
            {{ bar_of_extreme('low', -1, frame) }} as bottom_bar{{ days }},
            corr(close, log_volume) over {{ frame }} as with_volume{{ days }},
            corr(price_change / last_close, volume_growth) over {{ frame }} as with_volume_change{{ days }},
            count(*) filter (price_change > 0) over {{ frame }} as ups{{ days }},
            count(*) filter (price_change < 0) over {{ frame }} as downs{{ days }},
            sum(price_change) over {{ frame }} as net{{ days }},
            sum(abs(price_change)) over {{ frame }} as path{{ days }},
            avg(volume) over {{ frame }} as mean_volume{{ days }},
            stddev_samp(volume) over {{ frame }} as sd_volume{{ days }},
            avg(flow) over {{ frame }} as mean_flow{{ days }},
            stddev_samp(flow) over {{ frame }} as sd_flow{{ days }},
            sum(volume - last_volume) over {{ frame }} as volume_net{{ days }},
            sum(abs(volume - last_volume)) over {{ frame }} as volume_path{{ days }},
            sd{{ days }} > 1e-6 * close as moves{{ days }},
        {% endfor %}
        volume
    from bars
),

formulas as (
    select
        ticker,
        {% for name, (sql, _) in alpha158().items() %}
            try_cast({{ sql }} as float) as {{ name }},
        {% endfor %}
        feature_date
    from windowed
    where is_ranked
)

select
    ticker,
    feature_date,
    {{ finite_or_null(alpha158()) }}
from formulas
