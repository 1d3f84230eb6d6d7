-- Scores
-- Chance is an auc of 0.5 and a precision equal to base_rate; precision leaves out the firms with no outcome.
select
    model, verdict, n, auc, auc_lower, auc_upper, base_rate, top10_precision, top5_precision, top1_precision,
    top10_unlabelled
from metrics.revenue_summary
where run_id = $run
order by is_baseline, model
