-- Every ticker
-- The verdicts and their p-values are corrected for all the run's trials; the best of many scores always looks good,
-- so sort with care.
select
    ticker, model, direction, magnitude, money, hit_rate, majority_rate, r2_oos, direction_p_holm, magnitude_p_holm,
    money_p_holm, scores.n
from metrics.verdicts
inner join metrics.model_comparison as scores using (run_id, ticker, model, horizon, seed, fold_offset, is_baseline)
where $main_grid and not is_baseline
order by skills desc, least(direction_p_holm, magnitude_p_holm, money_p_holm) asc, r2_oos desc, ticker asc, model asc
