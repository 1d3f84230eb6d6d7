-- Rank IC
-- A bar that crosses 0 could be luck. What is lost within sectors was a bet on sectors, not on stocks.
select
    model, is_baseline, rank_ic, rank_ic - 2 * rank_ic_se as lower, rank_ic + 2 * rank_ic_se as upper, sector_rank_ic
from metrics.ranking_summary
where run_id = $run and place <= 30
order by place
