-- Results
-- Where the counts differ, a change may be the firms' and not the model's.
select
    model, a.auc as auc_first, b.auc as auc_second,
    a.top10_precision as top10_first, b.top10_precision as top10_second, a.n as n_first, b.n as n_second
from (from metrics.revenue_summary where run_id = $run) as a
full join (from metrics.revenue_summary where run_id = $other) as b using (model)
order by model
