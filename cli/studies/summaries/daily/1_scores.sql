select
    ticker,
    horizon,
    model,
    n,
    hit_rate,
    majority_rate,
    pt_p,
    r2_oos,
    rmse_bps,
    dm_p
from metrics.model_comparison
semi join results.runs using (run_id, seed)
where run_id = $run_id and fold_offset = 0
order by is_baseline asc, r2_oos desc, ticker asc, horizon asc, model asc
