{% set period = {'monthly': 'month', 'weekly': 'week', 'daily': 'day'}[var('rebalance', 'monthly')] %}

with counts as (
    select
        exchange,
        on_calendar,
        date,
        count(distinct ticker) as stocks
    from {{ ref('candidate_bars') }}
    group by all
),

market as (
    select
        exchange,
        on_calendar
    from counts
    group by all
    order by sum(stocks) desc, exchange asc
    limit 1
),

traded as (
    select
        date,
        sum(stocks)::integer as stocks
    from counts
    semi join market using (on_calendar)
    group by date
),

sessions as (
    select date from {{ ref('trading_days') }}
    semi join (from market where on_calendar) as listed using (exchange)
),

-- Where no calendar reaches, the days with bars are the trading days, and every weekday after the last of them.
known_days as (
    select date from sessions
    union
    select date from traded
    where date not between (select min(sessions.date) from sessions) and (select max(sessions.date) from sessions)
    union
    select date from traded
    where not exists (from sessions)
),

days as (
    select date from known_days
    union all
    select (select max(known_days.date) from known_days) + steps.ahead::integer as later_day
    from range(1, 70) as steps (ahead)
    where isodow(later_day) <= 5
),

decisions as (
    select
        date,
        lead(date, {{ var('lag', 1) }}) over (order by date) as entry_date
    from days
    qualify
        date_trunc('{{ period }}', lead(date) over (order by date))
        > date_trunc('{{ period }}', date)
)

select
    date as feature_date,
    entry_date,
    lead(entry_date) over (order by date) as exit_date,
    coalesce(traded.stocks, 0) as stocks,
    market.on_calendar
from decisions
left join traded using (date)
cross join market
qualify date between (select min(first_day.date) from traded as first_day) and (
    select max(last_day.date) from traded as last_day
)
