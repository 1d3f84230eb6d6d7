-- The twenty best
-- Nothing here allows for the search. metrics.search_variants has them all.
select model, sharpe, gain_a_year, place
from metrics.search_variants
where run_id = $run and place <= 20
order by place
