-- Rank IC by year
-- An edge that lives in a year or two is unlikely to come back.
select model, year, 100 * rank_ic as rank_ic
from metrics.ranking_by_year
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and place <= 30
order by place, year
