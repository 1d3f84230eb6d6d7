-- The data
-- Runs with one fingerprint trained and tested on the very same rows.
select
    if(run_id = $run, 'first', 'second') as run, data_fingerprint, min(first_date) as first_date,
    max(last_date) as last_date, max(n_dates) as n_dates, max(n_stocks)::integer as n_stocks, runs.survivor_biased,
    runs.leaky, runs.simulated
from results.runs
left join metrics.ranking_summary using (run_id)
where run_id in ($run, $other)
group by all
order by run
