-- Precision by rank
-- Of all firms ranked this high or higher, the share that outgrew their peers; a useful ranking starts high on the
-- left.
select
    model || if(is_baseline, ' (baseline)', '') as ranking,
    is_baseline, top_percent, precision, precision_lower, precision_upper, base_rate
from metrics.revenue_precision_by_rank
inner join results.models using (run_id, model)
where run_id = $run
order by is_baseline, model, top_percent
