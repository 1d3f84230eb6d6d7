-- Each ticker, horizon and date of the file beside its outcome, or with the reason that it has none.
with bars as (
    select
        ticker,
        max(date) as last_day
    from staging.daily_bars
    group by ticker
),

first_outcomes as (
    select
        ticker,
        horizon,
        min(target_date) as first_known
    from targets.daily
    group by all
)

select
    given.*,
    known.feature_date,
    known.target_date,
    known.close_t,
    known.y,
    delivered.close as delivered_close,
    traded.traded_close,
    case
        when held_back.reason is not null then 'the ticker is held back, as ' || held_back.reason
        when bars.last_day is null then 'no prices are loaded for the ticker'
        when given.date > bars.last_day then 'the day is after the last loaded bar'
        when day.date is null then 'there is no bar on that day'
        when other_end.stretch != day.stretch then 'its outcome spans a move in quality.doubtful_moves'
        when known.y is null and $is_made then 'its outcome is not loaded yet'
        when known.y is null then 'there is no bar to start the return from'
        when given.cutoff > known.feature_date then 'its cutoff is after the day on which its period begins'
        when given.cutoff < known.feature_date and $are_prices then 'its cutoff is more bars back than its horizon'
        when known.feature_date < first_outcomes.first_known then 'no earlier return gives a historical mean'
        when least(day.bar_number, other_end.bar_number) - given.horizon < $earlier_bars
            then 'under ' || $earlier_bars || ' earlier outcomes are loaded to fit the baselines on'
    end as problem
from given
left join bars on given.ticker = bars.ticker
left join quality.held_back on given.ticker = held_back.ticker
left join first_outcomes on given.ticker = first_outcomes.ticker and given.horizon = first_outcomes.horizon
left join staging.daily_bars as day on given.ticker = day.ticker and given.date = day.date
left join staging.daily_bars as other_end
    on day.ticker = other_end.ticker and other_end.bar_number = day.bar_number + if($is_made, 1, -1) * given.horizon
left join targets.daily as known
    on
        given.ticker = known.ticker and given.horizon = known.horizon
        and given.date = if($is_made, known.feature_date, known.target_date)
left join raw.daily_bars as delivered on given.ticker = delivered.ticker and known.feature_date = delivered.date
left join (from staging.traded_bars where $are_prices) as traded
    on given.ticker = traded.ticker and known.feature_date = traded.date
order by given.ticker, given.horizon, given.date
