-- The data
-- Runs with one fingerprint trained and tested on the very same rows.
select
    if(run_id = $run, 'first', 'second') as run, data_fingerprint, min(decision_date) as first_ranked,
    max(decision_date) as last_ranked, sum(n_test)::bigint as rankings, leaky, simulated
from results.runs
inner join results.revenue_folds using (run_id)
where run_id in ($run, $other)
group by all
order by run
