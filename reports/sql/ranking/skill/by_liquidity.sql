-- Rank IC by liquidity
-- Each date's stocks in thirds, by the money traded in them. An edge in the least traded alone is the hardest to
-- collect.
select model, liquidity, 100 * rank_ic as rank_ic
from metrics.ranking_by_liquidity
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and place <= 30
order by place, liquidity
