-- Results
-- Where n differs, the runs were scored on different firms, and a change may be theirs and not the model's.
select
    model, a.n as n_first, b.n as n_second, a.auc as auc_first, b.auc as auc_second,
    a.top10_precision as top10_first, b.top10_precision as top10_second
from (from metrics.revenue_summary where run_id = $run) as a
full join (from metrics.revenue_summary where run_id = $other) as b using (model)
order by model
