-- Scores
-- Accuracy leaves out the unchanged closes; net_bps is the mean gain of a call after costs and drift.
select
    ticker, model, scores.n, n_unchanged, accuracy, accuracy_se, majority_rate, auc, log_loss, net_bps, delayed_net_bps
from metrics.minute_accuracy as scores
inner join metrics.minute_economics using (run_id, ticker, model)
inner join results.models using (run_id, model)
where run_id = $run and ticker = coalesce($ticker, ticker)
order by ticker, is_baseline, model
