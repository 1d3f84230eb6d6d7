-- The live record beside the back-test
-- A hit rate within two standard errors of the majority rate is what a coin would do.
select
    ticker, model, horizon, n_scored, n_late, hit_rate, hit_rate_se, majority_rate, r2_oos,
    backtest_hit_rate, backtest_r2_oos
from metrics.live_record
where not is_baseline
order by ticker, horizon, model
