{{ config(alias='decomposition', materialized='view') }}

with indicators as (
    select
        levels.*,
        bars.close,
        bars.volume
    from {{ ref('decomposition_indicators') }} as levels
    inner join {{ ref('daily_bars') }} as bars using (ticker, date)
),

changes as (
    select
        *,
        {{ rolling('avg', 'volume', 20) }} as mean_volume,
        ad_line - {{ previous('ad_line') }} as ad_change,
        obv - {{ previous('obv') }} as obv_change
    from indicators
)

select
    ticker,
    date as feature_date,
    {% for price in ['open', 'high', 'low', 'ma_5', 'ma_10', 'ema_20', 'bollinger_upper', 'bollinger_lower'] %}
        {{ price }} / close - 1 as {{ price }},
    {% endfor %}
    {{ ratio('wvad', 'mean_volume', 0) }} as wvad,
    {{ ratio('ad_change', 'mean_volume', 0) }} as ad_line,
    {{ ratio('chaikin_oscillator', 'mean_volume', 0) }} as chaikin_oscillator,
    {{ ratio('obv_change', 'mean_volume', 0) }} as obv,
    tsf / close - 1 as tsf,
    cci,
    macd / close as macd
from changes
