with as_first_filed as (
    select
        cik,
        period_end,
        min(known_at) as known_at,
        arg_min(value, known_at) as earnings
    from {{ ref('trailing_figures') }}
    where metric = 'net_income'
    group by cik, period_end
),

-- Twelve months less the twelve months to the quarter before is the quarter less the same one a year earlier.
changes as (
    select
        cik,
        period_end,
        known_at,
        case
            when {{ lies_months_before('lag(period_end) over quarters', 3, 'period_end') }}
                then earnings - lag(earnings) over quarters
        end as change
    from as_first_filed
    window quarters as (partition by cik order by period_end)
)

select
    cik,
    period_end,
    known_at,
    case when count(change) over earlier >= 4 then change / nullif(stddev_samp(change) over earlier, 0) end as surprise
from changes
window earlier as (partition by cik order by period_end rows between 8 preceding and 1 preceding)
