-- Each model with and without the tried features
select sentence
from metrics.added_value
where run_id = $run
order by verdict = 'skill' desc, p asc, horizon asc, model asc
