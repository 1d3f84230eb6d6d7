-- Every bar of one ticker, with its target and its shape.
with returns as (
    select
        ticker,
        target_date as date,
        y as log_return
    from targets.daily
    where horizon = 1
)

select
    bars.date as feature_date,
    known.target_date,
    known.close_t,
    known.y,
    known.y_overnight,
    realised.variance,
    coalesce(returns.log_return, 0) as log_return,
    coalesce(stddev_samp(returns.log_return) over (order by bars.date rows 19 preceding), 0) as volatility,
    abs(returns.log_return) as size,
    ln(bars.high / bars.low) as range,
    (bars.close - bars.low) / nullif(bars.high - bars.low, 0) as close_in_range,
    ln(bars.open / bars.last_close) as gap,
    ln(nullif(bars.volume, 0)) as volume
from staging.daily_bars as bars
left join returns on bars.ticker = returns.ticker and bars.date = returns.date
left join targets.daily as known
    on bars.ticker = known.ticker and bars.date = known.feature_date and known.horizon = $horizon
left join (from targets.volatility where ticker = $ticker and horizon = $horizon) as realised
    on bars.date = realised.feature_date
where bars.ticker = $ticker
order by bars.date
