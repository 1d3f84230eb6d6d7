select distinct
    weights.model as subject,
    ticker,
    horizon,
    fold_offset,
    fold_id,
    folds.test_start as date,
    weights.train_target_end,
    weights.train_target_end > folds.test_start as failed
from results.stack_weights as weights
inner join results.folds using (run_id, ticker, horizon, fold_offset, fold_id)
where run_id = $run_id
