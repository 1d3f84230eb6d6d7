{{ config(materialized='view') }}

-- A reading of a metric is one tag, the sum of two, or the metric by its own name.
with parts as (
    select
        metric,
        tag as reading,
        priority,
        last_resort,
        unnest(string_split(tag, '+')) as tag
    from {{ ref('sec_tags') }}
    union all
    select
        metric,
        metric as reading,
        0 as priority,
        false as last_resort,
        metric as tag
    from {{ ref('sec_metrics') }}
),

matched as not materialized (
    select * exclude (tag) from {{ source('raw', 'sec_facts') }}
    inner join parts using (tag)
),

readings as (
    select * from matched
    where reading not like '%+%'
    union all
    select * replace (max(period_end) as period_end, sum(value) as value) from matched
    where reading like '%+%'
    group by all
    having count(*) = 2
)

-- Filers put side lines under a total's tag, and totals under a side line's, so revenue is the largest reading.
select distinct on (accession, month_end, quarters, metric)
    accession,
    month_end,
    quarters,
    metric,
    value,
    reading as tag,
    period_end
from readings
order by last_resort asc, if(metric = 'revenue', value, 0) desc, priority asc, reading asc
