with slices as (
    select
        run_id,
        model,
        100 * (rank - 1) // n_ranked + 1 as top_percent,
        count(*) filter (outperform) as hits,
        count(outperform) as labelled
    from {{ ref('revenue_ranks') }}
    semi join {{ source('results', 'models') }} using (run_id, model)
    group by all
),

running as (
    select
        run_id,
        model,
        top_percent,
        sum(hits) over down_to_here as hits_so_far,
        (sum(labelled) over down_to_here)::bigint as n,
        sum(hits) over decile / nullif(sum(labelled) over decile, 0) as decile_precision,
        sum(hits) over whole / nullif(sum(labelled) over whole, 0) as base_rate
    from slices
    window
        whole as (partition by run_id, model),
        down_to_here as (partition by run_id, model order by top_percent),
        decile as (partition by run_id, model, (top_percent - 1) // 10)
)

select
    run_id,
    model,
    top_percent,
    n,
    hits_so_far / n as precision,
    {{ wilson_interval('precision', 'hits_so_far', 'n') }},
    decile_precision,
    base_rate
from running
where n > 0
order by run_id, model, top_percent
