-- The targets of the stock's price over the index's, on the days when both close at one instant.
with market as (
    select
        date,
        known_at,
        close,
        stretch,
        lead(date) over days as next_date,
        ln(lead(open) over days / close) as y_overnight
    from staging.daily_bars
    where ticker = $market
    window days as (order by date)
),

paired as (
    select
        bars.ticker,
        bars.date,
        market.close,
        market.stretch,
        if(market.next_date = bars.next_date, market.y_overnight, null) as y_overnight,
        arg_max(market.close, bars.date) over (partition by bars.ticker) as newest_close
    from (
        select
            *,
            lead(date) over (partition by ticker order by date) as next_date
        from staging.daily_bars
        where ticker in $tickers
    ) as bars
    inner join market using (date, known_at)
)

select
    own.ticker,
    own.feature_date,
    own.horizon,
    own.target_date,
    own.close_t * today.newest_close / today.close as close_t,
    own.y - ln(later.close / today.close) as y,
    -- Some sources repeat the last close as the open. Unless both opens are real, the pair cannot be had at the open.
    case
        when abs(own.y_overnight) > 1e-5 and abs(today.y_overnight) > 1e-5 then own.y_overnight - today.y_overnight
    end as y_overnight
from own
inner join paired as today on own.ticker = today.ticker and own.feature_date = today.date
left join paired as later on own.ticker = later.ticker and own.target_date = later.date
where own.y is null or today.stretch = later.stretch
order by own.ticker, own.horizon, own.feature_date
