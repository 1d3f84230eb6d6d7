-- Scores
-- Accuracy leaves out the unchanged closes; the net gain of a call is after transaction costs and the market's drift.
select
    ticker, model, accuracy, majority_rate, net_bps, delayed_net_bps, break_even_bps, cost_bps, accuracy_se, auc,
    log_loss, scores.n, n_unchanged
from metrics.minute_accuracy as scores
inner join metrics.minute_economics using (run_id, ticker, model)
inner join results.models using (run_id, model)
where run_id = $run and ticker = coalesce($ticker, ticker)
order by ticker, is_baseline, model
