-- The macro backdrop
-- Each descriptor as known on the decision date, against its own mean; * marks one that holds later revisions.
select
    replace(descriptor, 'macro_', '') || if(bool_or(revised) over (partition by descriptor), ' *', '') as series,
    cohort, z_score
from metrics.revenue_macro_backdrop
where run_id = $run
order by descriptor, cohort
