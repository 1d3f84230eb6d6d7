-- The live record
-- Lists that were stored before their outcomes existed, by this run and others. It takes years of them to show a small
-- edge.
select model, n_scored as lists_scored, rank_ic, rank_ic_se, backtest_rank_ic, n_waiting, n_late
from metrics.live_ranking_record
semi join (
    from results.models
    inner join results.runs using (run_id)
    inner join metrics.ranking_runs using (run_id)
    where run_id = $run
) using (model, rebalance, simulated)
where n_late < n_lists
order by model
