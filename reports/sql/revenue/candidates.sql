-- The firms of the newest cohort, best first
-- Filter by name, ticker or industry. The score is a rank and not a chance, and the precision above is that of the
-- top tenth.
select
    rank, name || coalesce(' (' || ticker || ')', '') as name, score, reasons, industry, period_end as fiscal_year_end,
    probability, cik::varchar as cik
from metrics.revenue_candidates
where run_id = $run and is_newest
order by rank
