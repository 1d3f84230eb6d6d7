-- The data
-- Runs with one fingerprint trained and tested on the very same rows.
select
    if(run_id = $run, 'first', 'second') as run, data_fingerprint, min(train_start) as train_start,
    min(test_start) as test_start, max(test_end) as test_end, sum(n_test)::bigint as test_windows, leaky, simulated
from results.runs
inner join results.minute_folds using (run_id)
where run_id in ($run, $other)
group by all
order by run
