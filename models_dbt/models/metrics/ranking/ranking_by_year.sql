with scores as (
    select
        run_id,
        model,
        year(decision_date) as year,
        {{ rank_ic_columns() }},
        avg(spread) * any_value(periods_a_year) as spread
    from {{ ref('ranking_by_date') }}
    inner join {{ ref('ranking_runs') }} using (run_id)
    group by all
),

money as (
    select
        run_id,
        model,
        year(decision_date) as year,
        product(greatest(1 + net_return, 0)) - 1 as net_return
    from {{ ref('ranking_equity') }}
    where portfolio = 'long_short'
    group by all
)

select * from scores
inner join money using (run_id, model, year)
order by run_id, model, year
