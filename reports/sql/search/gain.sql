-- What the best variant gained
-- Over holding its mean position, after costs. It was chosen on these very days, so the line flatters it.
select date, total_gain
from metrics.search_gains
where run_id = $run
order by date
