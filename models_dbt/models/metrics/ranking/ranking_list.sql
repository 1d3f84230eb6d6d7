with newest as (
    select
        run_id,
        newest_date as decision_date
    from {{ ref('ranking_runs') }}
),

standings as (
    select
        *,
        feature || case
            when value is null then ' (missing)'
            when percentile >= 0.5 then format(' (top {:.0f}%)', greatest(1, ceil(100 - 100 * percentile - 1e-4)))
            else format(' (bottom {:.0f}%)', greatest(1, ceil(100 * percentile - 1e-4)))
        end as standing
    from {{ source('results', 'ranking_reasons') }}
),

reasons as (
    select
        run_id,
        model,
        ticker,
        string_agg(standing, ', ' order by contribution desc, feature asc) filter (where contribution > 0) as helps,
        string_agg(standing, ', ' order by contribution, feature) filter (where contribution < 0) as hurts
    from standings
    group by all
),

top_k as (
    select * from {{ source('results', 'ranking_holdings') }}
    where portfolio = 'top_k'
)

select
    run_id,
    model,
    decision_date,
    rank() over (partition by run_id, model order by score desc) as rank,
    ticker,
    sector,
    score,
    count(*) over (partition by run_id, model) as n_stocks,
    case when is_new then 'buy' when not is_new then 'hold' end as top_k,
    nullif(concat_ws('; ', 'helped by ' || helps, 'held back by ' || hurts), '') as reasons
from {{ source('results', 'ranking_scores') }}
inner join newest using (run_id, decision_date)
inner join {{ source('results', 'ranking_outcomes') }} using (run_id, decision_date, ticker)
left join reasons using (run_id, model, ticker)
left join top_k using (run_id, model, decision_date, ticker)
where isfinite(score)
order by run_id, model, rank, ticker
