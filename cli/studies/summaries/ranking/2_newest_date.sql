select chr(10) || format('The newest list of {}, as of {}:', model, newest_date) as line
from metrics.ranking_summary
inner join metrics.ranking_runs using (run_id)
where run_id = $run_id and place = 1
