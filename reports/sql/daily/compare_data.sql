-- The data
-- Runs with one fingerprint trained and tested on the very same rows.
select
    if(run_id = $run, 'first', 'second') as run, data_fingerprint, count(distinct ticker) as tickers,
    min(train_start) as train_start, min(test_start) as test_start, max(test_end) as test_end, leaky, simulated
from results.runs
inner join results.folds using (run_id)
where run_id in ($run, $other)
group by all
order by run
