-- Scores
-- These p-values are raw. A small one is no verdict: that also needs a gain on the benchmark, without the best day,
-- and a correction for the number of trials. Here an unchanged close counts as a fall; a verdict leaves it out.
select model, hit_rate, majority_rate, pt_p, r2_oos, cw_p, rmse_bps, dm_p, n, is_baseline
from metrics.model_comparison
where $series
order by is_baseline, model
