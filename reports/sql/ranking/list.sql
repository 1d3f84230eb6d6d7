-- The newest list
-- From the model with the highest t. The column top k says what that portfolio buys and holds. The reasons give each
-- stock's standing on the features that moved its score most. A list is worth no more than its verdict.
select ticker, rank, top_k, score, sector, reasons, model, decision_date
from metrics.ranking_list
left join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run
qualify dense_rank() over (order by place, model) = 1
order by rank, ticker
