select
    run_id,
    cohort,
    descriptor,
    value,
    (value - avg(value) over all_cohorts) / nullif(stddev_samp(value) over all_cohorts, 0) as z_score,
    revised
from {{ source('results', 'revenue_macro') }}
window all_cohorts as (partition by run_id, descriptor)
order by run_id, descriptor, cohort
