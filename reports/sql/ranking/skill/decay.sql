-- How fast it fades
-- The same ranking, against the returns of later holding periods. One that fades fast must be traded often.
select model, delay, rank_ic, rank_ic - 2 * rank_ic_se as lower, rank_ic + 2 * rank_ic_se as upper
from metrics.ranking_decay
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and place <= 6
order by place, delay
