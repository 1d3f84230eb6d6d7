{{ config(alias='revenue') }}

select distinct on (members.cik, members.cohort)
    members.cik,
    members.cohort,
    members.decision_date,
    outcome.period_end as outcome_period_end,
    coalesce(outcome.sic2, members.sic // 100) as sic2,
    outcome.growth,
    outcome.from_one_filing,
    outcome.peer_count,
    if(outcome.peer_count >= 20, outcome.peer_median, null) as peer_median,
    if(outcome.peer_count >= 20, outcome.growth > outcome.peer_median, null) as outperform,
    outcome.known_on
from {{ ref('revenue_cohorts') }} as members
left join {{ ref('peer_growth') }} as outcome
    on members.cik = outcome.cik and {{ is_next_year('outcome.period_end', 'members.period_end') }}
order by outcome.known_on, outcome.period_end
