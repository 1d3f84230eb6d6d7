-- The best five, before any allowance for the search:
select
    model,
    sharpe,
    gain_a_year
from metrics.search_variants
where run_id = $run_id and place <= 5
order by place
