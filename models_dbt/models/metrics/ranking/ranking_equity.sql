with costed as (
    select
        returns.*,
        exit_date,
        traded * cost_bps / 2e4 as cost,
        gross_return - cost as net_return
    from {{ source('results', 'ranking_returns') }} as returns
    inner join {{ source('results', 'ranking_periods') }} using (run_id, decision_date)
    inner join {{ ref('ranking_runs') }} using (run_id)
),

compounded as (
    select
        *,
        -- The long-short portfolio holds no market, so its benchmark is nothing.
        {%- for figure in ['net_return', 'gross_return', 'traded', 'vanished_value'] %}
            {{ figure }} - case
                when portfolio = 'long_short' then 0
                else sum(case when portfolio = 'all_stocks' then {{ figure }} end) over same_date
            end as active_{{ figure }},
        {%- endfor %}
        product(greatest(1 + net_return, 0)) over so_far as equity
    from costed
    window
        same_date as (partition by run_id, model, decision_date),
        so_far as (partition by run_id, model, portfolio order by decision_date)
)

select
    run_id,
    model,
    portfolio,
    decision_date,
    exit_date,
    n_held,
    n_stuck,
    traded / case when portfolio = 'long_short' then 4 else 2 end as turnover,
    gross_return,
    cost,
    net_return,
    active_net_return as active_return,
    active_gross_return,
    active_traded,
    active_net_return - 0.3 * active_vanished_value as stressed_active_return,
    equity,
    1 - equity / greatest(1, max(equity) over so_far) as drawdown
from compounded
window so_far as (partition by run_id, model, portfolio order by decision_date)
