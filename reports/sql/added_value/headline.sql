-- The answer to --try
select question, headline, tone, next_step
from metrics.added_value_headlines
where run_id = $run
