-- Accuracy over reversal, across tickers
-- One small dot for each ticker; only those right of the line did better than reversing the last move.
select model, is_baseline, ticker, edge_over_reversal
from metrics.minute_accuracy
inner join results.models using (run_id, model)
where run_id = $run and model != 'reversal'
order by is_baseline, model, ticker
