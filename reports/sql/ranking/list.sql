-- The newest list
-- From the model with the highest t. The top k column says what that portfolio buys and holds. Reasons are the features
-- that raise (+) or lower (-) the score most. A list is worth no more than its verdict.
select ticker, rank, top_k, score, sector, reasons, model, decision_date
from metrics.ranking_list
semi join (from metrics.ranking_summary where run_id = $run and place = 1) using (model)
where run_id = $run
order by rank, ticker
