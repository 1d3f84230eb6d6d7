with vanished as (
    select
        run_id,
        sum(n_vanished)::bigint as n_vanished,
        sum(n_vanished - n_delisting_returns)::bigint as n_stressed
    from {{ ref('ranking_untradable') }}
    group by run_id
)

select
    run_id,
    model,
    portfolio,
    n_vanished,
    n_stressed,
    active_return,
    stressed_active_return,
    stressed_active_return - active_return as change
from {{ ref('ranking_portfolios') }}
inner join vanished using (run_id)
where portfolio != 'all_stocks'
order by run_id, model, portfolio
