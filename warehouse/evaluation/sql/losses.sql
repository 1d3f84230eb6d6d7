-- Squared errors in time order, for the first seed and the main grid.
select
    run_id,
    ticker,
    model,
    horizon,
    seed,
    fold_offset,
    is_baseline,
    list(pow(y_true - y_pred, 2) order by day_number) as loss,
    list(pow(y_true - benchmark, 2) order by day_number) as benchmark_loss
from metrics.common_predictions
inner join results.models using (run_id, model)
inner join results.runs using (run_id, seed)
where run_id = $run_id and ticker between $first and $last and fold_offset = 0 and tested
group by all
having count(*) >= 30
order by ticker, horizon, model
