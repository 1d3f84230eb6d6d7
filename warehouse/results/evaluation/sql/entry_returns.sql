-- Each stock's return on the day after a decision, which has passed before it can be bought.
select
    ticker,
    date as decision_date,
    lead(close / last_close) over (partition by ticker order by date) as return_to_entry
from staging.daily_bars
qualify date in (select feature_date from staging.decision_dates)
