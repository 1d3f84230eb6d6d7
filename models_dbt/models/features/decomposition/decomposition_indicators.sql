with moves as (
    select
        *,
        ln(close / {{ previous('close') }}) as log_return,
        (high + low + close) / 3 as typical,
        {{ ratio('close - open', 'high - low', 0, '1e-9 * close') }} * volume as body_flow,
        {{ ratio('2 * close - high - low', 'high - low', 0, '1e-9 * close') }} * volume as money_flow,
        -- On-balance volume starts at the first day's volume.
        case when log_return is null then 1 when abs(log_return) > 1e-12 then sign(log_return) else 0 end
        * volume as signed_volume
    from {{ ref('daily_bars') }}
    where {{ is_price() }}
),

lines as (
    select
        *,
        sum(coalesce(money_flow, 0)) over so_far as ad_so_far,
        sum(signed_volume) over so_far as obv_so_far,
        {{ rolling('avg', 'close', 20) }} as ma_20,
        stddev_pop(close) over {{ last_rows(20) }} as sd_20,
        {{ rolling('avg', 'typical', 14) }} as mean_typical,
        list(typical) over {{ last_rows(14) }} as typicals
    from moves
    window so_far as (partition by ticker order by date rows unbounded preceding)
),

price_averages as (
    {{ ema(ref('daily_bars'), 'close', [12, 20, 26]) }}
),

flow_averages as (
    {{ ema('lines', 'ad_so_far', [3, 10]) }}
)

select
    ticker,
    date,
    open,
    high,
    low,
    {{ rolling('avg', 'close', 5) }} as ma_5,
    {{ rolling('avg', 'close', 10) }} as ma_10,
    ema_20,
    ma_20 + 2 * sd_20 as bollinger_upper,
    ma_20 - 2 * sd_20 as bollinger_lower,
    {{ rolling('sum', 'body_flow', 24) }} as wvad,
    if(money_flow is null, null, ad_so_far) as ad_line,
    if(money_flow is null, null, ema_3 - ema_10) as chaikin_oscillator,
    if(volume is null, null, obv_so_far) as obv,
    -- The fitted line passes through the window's mean, 7.5 days before tomorrow.
    {{ rolling('avg', 'close', 14) }} + 7.5 * regr_slope(close, bar_number) over {{ last_rows(14) }} as tsf,
    {{ ratio(
        'typical - mean_typical',
        '0.015 * list_avg(list_transform(typicals, lambda price: abs(price - mean_typical)))',
        0,
        '1e-12 * close'
    ) }} as cci,
    ema_12 - ema_26 as macd
from lines
inner join price_averages using (ticker, bar_number)
inner join flow_averages using (ticker, bar_number)
