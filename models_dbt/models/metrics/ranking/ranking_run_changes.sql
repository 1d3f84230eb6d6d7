{%- set dates -%}
    select run_id, model, decision_date, rebalance, rank_ic
    from {{ ref('ranking_by_date') }}
    inner join {{ ref('ranking_runs') }} using (run_id)
{%- endset -%}

with pairs as (
    select
        a.run_id,
        b.run_id as other_run_id,
        model,
        1 as horizon,
        'rank IC' as measure,
        true as higher_is_better,
        1 as overlap,
        decision_date as period,
        a.rank_ic as first_score,
        b.rank_ic as second_score
    from ({{ dates }}) as a
    inner join ({{ dates }}) as b using (model, decision_date, rebalance)
),

changes as (
    {{ run_changes('pairs', 30) }}
)

select * from changes
