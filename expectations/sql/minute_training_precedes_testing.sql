select
    calls.model as subject,
    calls.date,
    calls.ticker,
    folds.train_end,
    coalesce(calls.date <= folds.train_end, true) as failed
from results.minute_predictions as calls
left join results.minute_folds as folds using (run_id, fold_id)
where calls.run_id = $run_id
