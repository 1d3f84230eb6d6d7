-- Prices, and stocks that could not be traded
-- Members with no prices are often the ones that failed. The counts are summed over the year's decision dates.
select
    year::varchar as year, share_priced, (n_ranked / n_dates)::integer as n_stocks, n_no_bar, n_halted, n_at_limit,
    n_vanished, n_delisting_returns
from metrics.ranking_untradable
left join metrics.ranking_coverage using (run_id, year)
where run_id = $run
order by year
