with correlations as (
    select
        run_id,
        model,
        decision_date,
        any_value(n_stocks) filter (where split = 'all') as n_ranked,
        any_value(rank_ic) filter (where split = 'all') as whole_rank_ic,
        sum(rank_ic * n_stocks) filter (where split = 'sector')
        / sum(n_stocks) filter (where split = 'sector') as sector_rank_ic,
        any_value(ic) as ic
    from {{ source('results', 'ranking_correlations') }}
    where split in ('all', 'sector')
    group by all
),

spreads as (
    select
        run_id,
        model,
        decision_date,
        any_value(outcome) filter (where fifth = 5) - any_value(outcome) filter (where fifth = 1) as spread
    from {{ source('results', 'ranking_fifths') }}
    group by all
)

select
    run_id,
    model,
    decision_date,
    n_ranked as n_stocks,
    whole_rank_ic as rank_ic,
    sector_rank_ic,
    ic,
    spread
from correlations
inner join spreads using (run_id, model, decision_date)
where whole_rank_ic is not null
