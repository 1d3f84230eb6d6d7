-- Scores and verdicts
-- The rank IC is the correlation of a date's ranking with the returns that followed. 0 is chance and 1 is perfect;
-- a few hundredths can be worth trading. The charts that have a panel for each model show the six with the highest t.
select
    model, rank_ic, rank_ic_t, ranking, money, beyond_factors, detectable_rank_ic, sector_rank_ic, ic, share_positive,
    spread, summary.n_dates
from metrics.ranking_summary as summary
inner join metrics.ranking_verdicts using (run_id, model)
where run_id = $run
order by place
