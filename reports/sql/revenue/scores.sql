-- Scores
-- Chance is an AUC of 0.5 and a precision equal to the base rate; precision leaves out the firms with no outcome.
select
    model, auc, verdict, top10_precision, base_rate, auc_lower, auc_upper, top5_precision, top1_precision,
    top10_unlabelled, n
from metrics.revenue_summary
where run_id = $run
order by is_baseline, model
