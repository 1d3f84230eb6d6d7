-- Scores and verdicts
-- The rank IC is the correlation of a date's ranking with the returns that followed. 0 is chance, and 0.03 to 0.05 is
-- what good strategies reach. Figures ahead of the charts cover every model; most charts show the six with the highest t.
select
    model, rank_ic, rank_ic_t, ranking, money, beyond_factors, beats_composite, detectable_rank_ic, sector_rank_ic, ic,
    share_positive, spread, summary.n_dates
from metrics.ranking_summary as summary
inner join metrics.ranking_verdicts using (run_id, model)
where run_id = $run
order by place
