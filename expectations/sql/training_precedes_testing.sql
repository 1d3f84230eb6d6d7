select
    'folds' as subject,
    ticker,
    horizon,
    fold_id,
    test_start as date,
    train_target_end,
    train_end >= test_start or train_target_end > test_start as failed
from results.folds
where run_id = $run_id
