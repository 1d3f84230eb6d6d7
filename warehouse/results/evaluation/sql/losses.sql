-- Squared errors in time order, for the first seed and the main grid.
select
    run_id,
    ticker,
    model,
    horizon,
    seed,
    fold_offset,
    is_baseline,
    list(loss order by period) as loss,
    list(benchmark_loss order by period) as benchmark_loss
from metrics.period_losses
inner join results.runs using (run_id, seed)
inner join results.models using (run_id, model)
where fold_offset = 0
group by all
having count(*) >= 30
order by ticker, horizon, model
