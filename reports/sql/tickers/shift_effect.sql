-- Does a shift hurt?
-- A negative slope says that scores fall as returns shift; tickers share their years, so the p-values are too small.
select model, metric, slope, slope_t, slope_p, mean_shifted, mean_other, welch_p, n_folds, n_shifted
from metrics.shift_effect
inner join results.models using (run_id, model)
where $main_grid and not is_baseline
order by metric desc, model asc
