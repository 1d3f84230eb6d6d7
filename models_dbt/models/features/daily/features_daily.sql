{{ config(alias='daily') }}

with market as (
    select
        as_of,
        any_value(close) filter (series = '^GSPC') as sp500,
        any_value(close) filter (series = '^VIX') as vix,
        any_value(close) filter (series = '^TNX') as yield_10y
    from {{ ref('market_as_of') }}
    group by as_of
),

smoothed_bars as (
    {{ ema(
        batch_of(ref('daily_bars')), 'close', [12, 26], signal=9, restart='series_number',
        keep=['date', 'as_of', 'open', 'high', 'low', 'close', 'volume', 'last_close']
    ) }}
),

bars as (
    select
        * rename (macd_signal as signal_line),
        ln(close / last_close) as log_return
    from smoothed_bars
    left join market using (as_of)
    where {{ is_price() }}
),

windowed as (
    select
        *,
        avg(close) over {{ last_rows(20) }} as sma_20,
        avg(close) over {{ last_rows(50) }} as sma_50,
        stddev_samp(close) over {{ last_rows(20) }} as sd_20,
        stddev_samp(log_return) over {{ last_rows(20) }} as volatility_20,
        avg(abs(close - last_close)) over {{ last_rows(14) }} as mean_move,
        avg({{ true_range('last_close') }}) over {{ last_rows(14) }} as mean_true_range,
        avg(volume) over {{ last_rows(20) }} as mean_volume,
        sp500 + {{ previous('sp500', 19) }} is not null as has_sp500,
        corr(close, sp500) over {{ last_rows(20) }} as correlation,
        {% for days in [5, 10, 14, 21] %}
            {{ previous('close', days) }} as close_{{ days }}_ago,
        {% endfor %}
        {{ previous('volume') }} as last_volume,
        sp500 / {{ previous('sp500') }} - 1 as sp500_return_1,
        sp500 / {{ previous('sp500', 5) }} - 1 as sp500_return_5,
        vix - {{ previous('vix') }} as vix_change,
        yield_10y - {{ previous('yield_10y') }} as yield_10y_change
    from bars
    -- No window is longer than 50 bars, so none of a row that is kept reaches into an earlier series.
    qualify series_number = coalesce({{ previous('series_number', 49) }}, 1)
),

formulas as (
    select
        ticker,
        date as feature_date,
        (high - low) / close as bar_range,
        ln(close / open) as open_to_close,
        {{ ratio('close - low', 'high - low', 0.5, '1e-9 * close') }} as close_in_range,
        {% for average in ['sma_20', 'sma_50', 'ema_12', 'ema_26'] %}
            close / {{ average }} - 1 as close_over_{{ average }},
        {% endfor %}
        (ema_12 - ema_26) / close as macd,
        signal_line / close as macd_signal,
        (ema_12 - ema_26 - signal_line) / close as macd_histogram,
        {{ rsi('(close - close_14_ago) / 14', 'mean_move') }} as rsi_14,
        0.5 + {{ ratio('close - sma_20', '4 * sd_20', 0, '1e-9 * close') }} as bollinger_position,
        4 * sd_20 / sma_20 as bollinger_width,
        mean_true_range / close as atr_14,
        volatility_20,
        log_return,
        close / last_close - 1 as return_1,
        {% for days in [5, 10, 21] %}
            close / close_{{ days }}_ago - 1 as return_{{ days }},
        {% endfor %}
        {{ ratio('if(abs(log_return) > 1e-12, sign(log_return), 0) * volume', 'mean_volume', 0) }} as obv_change,
        {{ ratio('volume', 'mean_volume', 1) }} as volume_ratio,
        if(volume = 0 or last_volume = 0, 0, ln(volume / last_volume)) as log_volume_change,
        (isodow(date) - 1)::double as day_of_week,
        sp500_return_1,
        sp500_return_5,
        if(has_sp500, if(sd_20 > 1e-9 * close and isfinite(correlation), correlation, 0), null) as sp500_correlation_20,
        vix,
        vix_change,
        yield_10y,
        yield_10y_change
    from windowed
    where bar_number >= 50
)

-- Models see about 7 digits, and single precision halves the largest table.
select
    ticker,
    feature_date,
    try_cast(columns(* exclude (ticker, feature_date)) as float)
from formulas
