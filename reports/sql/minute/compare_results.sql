-- Results
-- Where the counts differ, a change may be the market's and not the model's.
select
    ticker, model, a.accuracy as accuracy_first, b.accuracy as accuracy_second, a.majority_rate as majority_first,
    b.majority_rate as majority_second, a.auc as auc_first, b.auc as auc_second, a.n as n_first, b.n as n_second
from (from metrics.minute_accuracy where run_id = $run) as a
full join (from metrics.minute_accuracy where run_id = $other) as b using (ticker, model)
order by ticker, model
