select format('The newest list of {}, as of {}:', model, decision_date) as line
from metrics.ranking_list
left join metrics.ranking_summary using (run_id, model)
where run_id = $run_id
order by place, model
limit 1
