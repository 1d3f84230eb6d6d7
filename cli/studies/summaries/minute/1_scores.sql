select
    ticker,
    model,
    scores.n,
    accuracy,
    accuracy_se,
    auc,
    net_bps,
    delayed_net_bps
from metrics.minute_accuracy as scores
inner join metrics.minute_economics using (run_id, ticker, model)
where run_id = $run_id
order by accuracy desc, ticker asc, model asc
