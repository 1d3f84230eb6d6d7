-- Drift of the features
-- How far each year's firms lie from the centre years; a line that keeps rising means the model sees ever stranger
-- firms.
select cohort, distance, if(in_centre, distance, null) as centre
from metrics.revenue_drift
where run_id = $run
order by cohort
