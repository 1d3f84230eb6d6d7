-- Results
-- Where n differs, the runs were scored on different minutes, and a change may be the market's and not the model's.
select
    ticker, model, a.n as n_first, b.n as n_second, a.accuracy as accuracy_first, b.accuracy as accuracy_second,
    a.auc as auc_first, b.auc as auc_second
from (from metrics.minute_accuracy where run_id = $run) as a
full join (from metrics.minute_accuracy where run_id = $other) as b using (ticker, model)
order by ticker, model
