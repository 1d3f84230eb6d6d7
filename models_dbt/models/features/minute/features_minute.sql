{{ config(alias='minute') }}
{%- set along = {'series': 'stretch', 'time': 'bar_number'} %}

with averages as (
    {{ ema(ref('minute_bars'), 'close', [5, 12, 15, 26], series='stretch', signal=9) }}
),

windowed as (
    {{ minute_windows(ref('minute_bars'), along) }}
),

indicators as (
    select
        *,
        100 * {{ ratio('close - lowest_14', 'highest_14 - lowest_14', 0.5) }} as stochastic_k,
        avg(stochastic_k) over {{ last_rows(3, **along) }} as stochastic_d
    from windowed
),

features as (
    select
        ticker,
        starts_at,
        date,
        open,
        high,
        low,
        close,
        volume,
        vwap,
        trade_count,
        ln(close / last_close) as log_return,
        high - low as high_low_spread,
        close - open as open_to_close,
        sma_5,
        sma_15,
        ema_5,
        ema_12,
        ema_15,
        ema_26,
        sd_5,
        sd_15,
        sma_15 + 2 * sd_15 as bollinger_upper,
        sma_15 - 2 * sd_15 as bollinger_lower,
        4 * sd_15 as bollinger_width,
        atr_14,
        if(volume = 0 or last_volume = 0, 0, ln(volume / last_volume)) as volume_change,
        {{ ratio('day_turnover', 'day_volume', 'close') }} as day_vwap,
        obv,
        {{ rsi('(close - close_14_ago) / 14', 'mean_move') }} as rsi_14,
        close - close_5_ago as momentum_5,
        close - close_15_ago as momentum_15,
        ema_12 - ema_26 as macd,
        macd_signal,
        close / close_10_ago - 1 as rate_of_change_10,
        stochastic_k,
        stochastic_d,
        stochastic_k - 100 as williams_r,
        {{ ratio('typical - mean_typical', '0.015 * typical_deviation', 0, '1e-12 * close') }} as cci_15,
        {{ rsi('net_flow', 'gross_flow') }} as money_flow_14
    from indicators
    inner join averages using (stretch, bar_number)
    where bar_number > 15
)

-- The networks read single precision, and it halves the table.
select
    ticker,
    starts_at,
    date,
    columns(* exclude (ticker, starts_at, date))::float
from features
