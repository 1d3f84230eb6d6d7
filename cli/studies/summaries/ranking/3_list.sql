select
    rank,
    ticker,
    array_to_string(string_split(reasons, ', ')[:2], ', ') as reasons
from metrics.ranking_list
semi join (from metrics.ranking_summary where run_id = $run_id and place = 1) using (model)
where run_id = $run_id
order by rank, ticker
