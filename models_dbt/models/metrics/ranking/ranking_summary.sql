with scores as (
    select
        run_id,
        model,
        min(decision_date) as first_date,
        max(decision_date) as last_date,
        {{ rank_ic_columns() }},
        avg(sector_rank_ic) as sector_rank_ic,
        {{ mean_t('dates.sector_rank_ic') }} as sector_rank_ic_t,
        avg(ic) as ic,
        {{ share('dates.rank_ic > 0') }} as share_positive,
        avg(spread) * any_value(periods_a_year) as spread
    from {{ ref('ranking_by_date') }} as dates
    inner join {{ ref('ranking_runs') }} using (run_id)
    group by all
),

long_short as (
    select * from {{ ref('ranking_portfolios') }}
    where portfolio = 'long_short'
),

alphas as (
    select * from {{ ref('ranking_factor_exposures') }}
    where portfolio = 'long_short' and factor = 'alpha'
)

select
    scores.*,
    turnover,
    net_return,
    sharpe,
    max_drawdown,
    cost_bps,
    break_even_bps,
    coefficient as alpha,
    t as alpha_t,
    row_number() over (partition by run_id order by rank_ic_t desc nulls last, model asc) as place,
    is_baseline,
    leaky,
    simulated,
    survivor_biased
from scores
inner join long_short using (run_id, model)
inner join {{ source('results', 'models') }} using (run_id, model)
inner join {{ source('results', 'runs') }} using (run_id)
left join alphas using (run_id, model)
order by run_id, model
