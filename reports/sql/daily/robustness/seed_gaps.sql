-- Gaps between models, measured in seeds
-- The p-value is how often seeds alone would open such a gap between two equally good models.
select ticker, model, rival, metric, n_seeds, mean, sd, gap_over_sd, gap_p
from metrics.seed_variance
where
    run_id = $run and ticker = coalesce($ticker, ticker) and horizon = $horizon and fold_offset = 0
    and model < rival and metric in ('hit_rate', 'r2_oos')
order by ticker, metric, model, rival
