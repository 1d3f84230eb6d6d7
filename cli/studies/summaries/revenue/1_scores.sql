select
    model,
    n,
    auc,
    auc_lower,
    auc_upper,
    accuracy,
    top10_precision,
    verdict
from metrics.revenue_summary
where run_id = $run_id
order by auc desc
