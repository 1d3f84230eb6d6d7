-- Trading the forecasts
-- All after transaction costs, in yearly terms; a Sharpe ratio counts only where it is above that of buy-and-hold.
select model, strategy, alpha, alpha_t, beta, sharpe, buy_and_hold_sharpe, deflated_sharpe, max_drawdown, turnover
from metrics.economics
inner join results.models using (run_id, model)
where $series
order by strategy, is_baseline, model
