-- The top of the newest cohort, with each firm's first reason:
select
    rank,
    left(name, 28) as name,
    left(industry, 16) as industry,
    split_part(reasons, '; ', 1) as reason
from metrics.revenue_candidates
where run_id = $run_id and is_newest
order by rank
