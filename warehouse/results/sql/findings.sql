select message
from results.notes
where run_id = $run_id and kind = 'failure'
order by rowid
