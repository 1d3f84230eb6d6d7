{%- set dates -%}
    select run_id, model, decision_date, rebalance, rank_ic
    from {{ ref('ranking_by_date') }}
    inner join {{ ref('ranking_runs') }} using (run_id)
{%- endset -%}

with pairs as not materialized (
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
    where a.run_id != b.run_id
),

ranks as not materialized (
    select
        run_id,
        model,
        decision_date,
        ticker,
        {{ mid_rank('score', 'run_id, model, decision_date') }} as score_rank,
        {{ mid_rank('outcome', 'run_id, model, decision_date') }} as outcome_rank
    from {{ source('results', 'ranking_scores') }}
    inner join {{ source('results', 'ranking_outcomes') }} using (run_id, decision_date, ticker)
    where is_ranked and obstacle is null and isfinite(score) and outcome is not null
),

-- Each stock's part in how far a date's rank IC could be off.
parts as not materialized (
    select
        run_id,
        model,
        decision_date,
        ticker,
        (
            (score_rank - avg(score_rank) over dates) * (outcome_rank - avg(outcome_rank) over dates)
            - covar_pop(score_rank, outcome_rank) over dates
        ) / count(*) over dates
        / nullif(stddev_pop(score_rank) over dates * stddev_pop(outcome_rank) over dates, 0) as part
    from ranks
    window dates as (partition by run_id, model, decision_date)
),

signed_parts as (
    {%- for run, sign in [('run_id', -1), ('other_run_id', 1)] %}
        select
            pairs.run_id,
            pairs.other_run_id,
            pairs.model,
            pairs.period,
            parts.ticker,
            {{ sign }} * parts.part as part
        from pairs
        inner join parts
            on pairs.{{ run }} = parts.run_id and pairs.model = parts.model and pairs.period = parts.decision_date
        {{ 'union all' if loop.first }}
    {%- endfor %}
),

gains as (
    select
        run_id,
        other_run_id,
        model,
        period,
        ticker,
        sum(part) as gain
    from signed_parts
    group by all
),

-- A score that hardly changes can be lucky in its stocks, in either run.
stocks as (
    select
        run_id,
        other_run_id,
        model,
        ticker,
        pow(sum(gain), 2) - sum(gain * gain) as across_dates
    from gains
    group by all
),

variances as (
    select
        run_id,
        other_run_id,
        model,
        greatest(sum(across_dates), 0) as variance
    from stocks
    group by all
),

changes as (
    {{ run_changes('pairs', 30, 'variances') }}
)

select * from changes
