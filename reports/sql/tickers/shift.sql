-- Shift in the returns against R²
-- One dot for each fold of each ticker; a cloud that sinks to the right is a model that fails when the market changes.
select model, ticker, fold_id, ks_stat, r2_oos
from metrics.by_fold
inner join metrics.shift using (run_id, ticker, horizon, fold_offset, fold_id)
inner join results.models using (run_id, model)
where
    $main_grid
    and ticker = coalesce($ticker, ticker) and not is_baseline
order by model, ticker, fold_id
