-- Every variant's Sharpe ratio
-- From the best to the worst. Some variant is always the best, so a high left end is no evidence by itself.
select place, sharpe
from metrics.search_variants
where run_id = $run and sharpe is not null
order by place
