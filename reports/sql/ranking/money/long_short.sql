-- Long the top fifth, short the bottom fifth
-- Returns are a year. Turnover is the share of each side replaced at a rebalance. It pays only if your own cost of a
-- round trip is under the break-even. The stress is explained under the next table.
select
    model, net_return, active_return_t, gross_return, cost, turnover, sharpe, max_drawdown, break_even_bps,
    stressed_active_return
from metrics.ranking_portfolios
where run_id = $run and portfolio = 'long_short'
order by net_return desc
