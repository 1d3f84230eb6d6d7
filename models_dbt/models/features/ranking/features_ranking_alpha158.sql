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
spans as (
    select
        ticker,
        min(bar_number) - 61 as first_needed,
        max(bar_number) as last_needed
    from {{ batch_of(ref('daily_bars')) }}
    semi join ranked using (ticker, date)
    group by ticker
),

marked as (
    select
        bars.*,
        ranked.is_ranked,
        {{ previous('volume', 1, security) }} as last_volume
    from {{ batch_of(ref('daily_bars')) }} as bars
    inner join spans using (ticker)
    left join ranked using (ticker, date)
    where bar_number between spans.first_needed and spans.last_needed
),

bars as (
    select
        *,
        -- Two equal prices can differ in their last digits once they are adjusted.
        (close - last_close) * (abs(close - last_close) > 1e-7 * close)::integer as price_change,
        abs(price_change / last_close) * volume as flow,
        ln(nullif(volume, 0)) as log_volume,
        ln(volume / nullif(last_volume, 0) + 1) as volume_growth,
        close::float as level,
        -- One sum counts both rises and falls, as no window has 64 of either.
        case when price_change > 0 then 64 when price_change < 0 then 1 else 0 end as step
    from marked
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
        level,
        {% for back in range(1, alpha158_lengths()[-1]) %}
            coalesce(sign(level - {{ previous('level', back, security) }}), 0) as above{{ back }},
        {% endfor %}
        {% for days in alpha158_lengths() %}
            {% set frame = last_rows(days, security) %}
            {{ previous('close', days, security) }} as close_ago{{ days }},
            least(bars_so_far, {{ days }}) as n{{ days }},
            avg(close) over {{ frame }} as mean{{ days }},
            stddev_samp(close) over {{ frame }} as sd{{ days }},
            regr_slope(close, bar_number) over {{ frame }} as slope{{ days }},
            {{ outer_fifths('close', days, security) }} as fifths{{ days }},
            {{ extreme('high', 1, frame, 'top', days) }},
            {{ extreme('low', -1, frame, 'bottom', days) }},
            corr(close, log_volume) over {{ frame }} as with_volume{{ days }},
            corr(price_change / last_close, volume_growth) over {{ frame }} as with_volume_change{{ days }},
            (sum(step::double) over {{ frame }})::integer as steps{{ days }},
            steps{{ days }} // 64 as ups{{ days }},
            steps{{ days }} % 64 as downs{{ days }},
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

-- How many more of a window's closes are below the close than above it.
compared as (
    select
        {% for days in alpha158_lengths() %}
            {% for back in range(1, days) %}
                above{{ back }} +  -- noqa: LT03
            {% endfor %}
            0 as margin{{ days }},
        {% endfor %}
        *
    from windowed
    where is_ranked
),

formulas as (
    select
        ticker,
        {% for name, (sql, _) in alpha158().items() %}
            try_cast({{ sql }} as float) as {{ name }},
        {% endfor %}
        feature_date
    from compared
)

select
    ticker,
    feature_date,
    {{ finite_or_null(alpha158()) }}
from formulas
