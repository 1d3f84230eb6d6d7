-- The causal twin of a whole-series run
select max(causal_run_id) from results.twins where run_id = $run
