-- Every ticker
-- The verdicts are corrected for the whole run; the best of many scores always looks good, so sort with care.
select ticker, model, direction, magnitude, money, scores.n, hit_rate, majority_rate, pt_p, r2_oos, cw_p
from metrics.verdicts
inner join metrics.model_comparison as scores using (run_id, ticker, model, horizon, seed, fold_offset, is_baseline)
where $main_grid and not is_baseline
order by 'skill' not in (direction, magnitude, money), ticker, model
