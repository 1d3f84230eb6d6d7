-- Rank IC by sector
-- For the model with the highest t, among the stocks of each sector. With ten sectors, one will often stand out by
-- luck.
select model, sector, rank_ic, rank_ic - 2 * rank_ic_se as lower, rank_ic + 2 * rank_ic_se as upper
from metrics.ranking_by_sector
semi join (from metrics.ranking_summary where run_id = $run and place = 1) using (model)
where run_id = $run
qualify row_number() over (order by n_stocks * n_dates desc, sector asc) <= 30
order by rank_ic desc
