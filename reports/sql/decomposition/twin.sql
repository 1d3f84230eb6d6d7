-- The same study with the leak, or without it
select max(if(run_id = $run, causal_run_id, run_id)) from results.twins where $run in (run_id, causal_run_id)
