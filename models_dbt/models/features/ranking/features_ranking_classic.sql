{{ config(alias='ranking_classic', tags='ranking_classic') }}
{% set security = 'ticker, series_number' %}

with market as (
    select
        date,
        avg(close / last_close - 1) as market_return
    from {{ ref('stock_bars') }}
    semi join {{ ref('candidate_bars') }} using (ticker, date)
    group by date
),

bars as (
    select
        ticker,
        series_number,
        date,
        bars.close,
        bars.close / bars.last_close - 1 as day_return,
        market.market_return,
        traded.dollar_volume
    from {{ ref('daily_bars') }} as bars
    inner join {{ ref('money_traded') }} as traded using (ticker, date)
    left join market using (date)
),

windowed as (
    select
        ticker,
        series_number,
        date as feature_date,
        close,
        {% for days in [5, 21, 126, 252, 756] %}
            {{ previous('close', days, security) }} as close_{{ days }},
        {% endfor %}
        count(day_return) over year_back >= 200 as has_year,
        count(market_return + day_return) over year_back >= 200 as has_market_year,
        count(dollar_volume) over year_back >= 200 as has_volume_year,
        count(dollar_volume) over quarter_back >= 50 as has_volume_quarter,
        count(close) over year_back >= 200 as has_closes,
        count(day_return) over month_back >= 15 as has_month,
        stddev_samp(day_return) over year_back as volatility,
        skewness(day_return) over year_back as skew,
        regr_slope(day_return, market_return) over year_back as beta,
        regr_r2(day_return, market_return) over year_back as explained,
        max(close) over year_back as highest,
        max(day_return) over month_back as best_day,
        avg(abs(day_return) / nullif(dollar_volume, 0)) over year_back as price_impact,
        avg(dollar_volume) over year_back as volume_year,
        avg(dollar_volume) over quarter_back as volume_quarter
    from bars
    window
        year_back as {{ last_rows(252, security) }},
        quarter_back as {{ last_rows(63, security) }},
        month_back as {{ last_rows(21, security) }}
),

decided as (
    select
        windowed.*,
        ranked.sector,
        close_21 / close_252 - 1 as momentum,
        date_trunc('month', feature_date + 15) as coming_month
    from windowed
    inner join {{ ref('ranked_stocks') }} as ranked using (ticker, feature_date)
),

months as (
    select
        ticker,
        series_number,
        date_trunc('month', date) as month_start,
        product(close / last_close) - 1 as month_return
    from {{ ref('daily_bars') }}
    group by all
    having count(last_close) >= 10
),

seasons as (
    select
        ticker,
        series_number,
        month_start + to_years(later.years_on::integer) as coming_month,
        avg(month_return) as usual_return
    from months
    cross join range(1, 6) as later (years_on)
    group by all
)

select
    ticker,
    feature_date,
    momentum as momentum_12_1,
    1 - close / close_21 as reversal_1m,
    if(has_year, -volatility, null) as low_volatility,
    if(has_closes, close / highest, null) as near_52w_high,
    if(has_volume_quarter, -volume_quarter, null) as thin_trading,
    close_21 / close_126 - 1 as momentum_6_1,
    1 - close / close_5 as reversal_1w,
    1 - close_252 / close_756 as reversal_long,
    if(has_market_year and isfinite(beta), -beta, null) as low_beta,
    if(has_market_year, -volatility * sqrt(greatest(1 - explained, 0)), null) as low_idiosyncratic_volatility,
    if(has_month, -best_day, null) as low_max_return,
    if(has_year and volatility > 1e-6, -skew, null) as low_skewness,
    seasons.usual_return as seasonality,
    if(has_volume_year, 1e9 * price_impact, null) as illiquidity,
    if(has_volume_year, 1 - volume_quarter / nullif(volume_year, 0), null) as falling_volume,
    if(sector is not null, sum(momentum) over peers - coalesce(momentum, 0), null)
    / nullif(count(momentum) over peers - (momentum is not null)::integer, 0) as sector_momentum
from decided
left join seasons using (ticker, series_number, coming_month)
window peers as (partition by feature_date, sector)
