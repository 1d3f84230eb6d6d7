-- Long only, against all stocks in equal weights
-- The top k keep a stock until it falls well out of the first k. The stress takes 30% more from each stock whose
-- prices end with no delisting return, takeovers included.
select
    model, portfolio, active_return, active_return_t, net_return, turnover, sharpe as information_ratio, max_drawdown,
    break_even_bps, stressed_active_return, n_stuck
from metrics.ranking_portfolios
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and portfolio in ('top_fifth', 'top_k') and place <= 30
order by place, portfolio
