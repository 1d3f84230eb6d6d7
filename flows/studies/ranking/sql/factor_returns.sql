-- Each factor's return over each holding period that it covers, from its daily returns. Without those, a monthly
-- holding period takes the calendar month that it mostly lies in.
with periods as (
    select
        decision_date,
        entry_date,
        exit_date
    from results.ranking_periods
    where run_id = $run_id and exit_date is not null
),

factors as (
    select * from raw.factor_returns
    where list_contains($factors, factor)
    qualify frequency = min(frequency) over (partition by factor)
),

levels as (
    select
        factor,
        date,
        sum(ln(1 + value)) over (partition by factor order by date) as log_level,
        max(date) over (partition by factor) as last_date
    from factors
    where frequency = 'daily'
),

wanted as (
    select * from periods
    cross join (select distinct factor from levels) as daily_factors
)

select
    decision_date,
    wanted.factor,
    exp(at_exit.log_level - at_entry.log_level) - 1 as value
from wanted
asof inner join levels as at_entry on wanted.factor = at_entry.factor and wanted.entry_date >= at_entry.date
asof inner join levels as at_exit on wanted.factor = at_exit.factor and wanted.exit_date >= at_exit.date
where at_exit.last_date >= exit_date and at_exit.date > at_entry.date
union all
select
    decision_date,
    factor,
    value
from periods
inner join factors on last_day(entry_date + 15) = factors.date
where frequency = 'monthly' and exit_date - entry_date between 25 and 35 and day(entry_date + 5) <= 12
