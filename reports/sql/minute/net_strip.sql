-- Gain after costs, across tickers
-- One small dot for each ticker, traded a minute after the call; only those right of the line earned more than
-- their costs and the market's drift.
select model, is_baseline, ticker, delayed_net_bps
from metrics.minute_economics
inner join results.models using (run_id, model)
where run_id = $run
order by is_baseline, model, ticker
