select
    rank,
    ticker,
    regexp_extract(reasons, '^[^,;]*(,[^,;]*)?') as reasons
from metrics.ranking_list
left join metrics.ranking_summary using (run_id, model)
where run_id = $run_id
qualify dense_rank() over (order by place, model) = 1
order by rank, ticker
