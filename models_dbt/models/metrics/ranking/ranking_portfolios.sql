select
    run_id,
    model,
    portfolio,
    count(*) as n_dates,
    avg(n_held) as n_held,
    sum(n_stuck)::bigint as n_stuck,
    avg(turnover) as turnover,
    {%- for figure in ['gross_return', 'cost', 'net_return', 'active_return', 'stressed_active_return'] %}
        periods_a_year * avg({{ figure }}) as {{ figure }},
    {%- endfor %}
    {{ mean_t('trades.active_return') }} as active_return_t,
    sqrt(periods_a_year) * stddev_samp(trades.net_return) as volatility,
    sqrt(periods_a_year) * avg(trades.active_return) / nullif(stddev_samp(trades.active_return), 0) as sharpe,
    max(drawdown) as max_drawdown,
    cost_bps,
    case when sum(active_traded) > 1e-9 then 2e4 * sum(active_gross_return) / sum(active_traded) end as break_even_bps
from {{ ref('ranking_equity') }} as trades
inner join {{ ref('ranking_runs') }} using (run_id)
group by run_id, model, portfolio, periods_a_year, cost_bps
order by run_id, model, portfolio
