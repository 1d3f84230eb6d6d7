-- The first 100 candidates of the newest cohort
-- The score is a rank and not a chance; reasons are the features that moved the firm's probability most.
select rank, name, cik::varchar as cik, score, probability, reasons
from metrics.revenue_candidates
where run_id = $run and is_newest and rank <= 100
order by rank
