-- Each model over all tickers
-- A hit is a ticker with p of 0.05 or less before any correction: read it against the hits that luck would give.
select
    model, edge_median, r2_median, alpha_median, n_tickers, r2_above_zero,
    direction_hits, direction_expected_hits, direction_correlated_p, magnitude_hits, money_hits
from metrics.cross_ticker
inner join results.models using (run_id, model)
where $main_grid
order by is_baseline, model
