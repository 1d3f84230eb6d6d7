{%- set key = 'run_id, model, horizon' -%}
{%- set kept = ['tried', 'without_run_id', 'measure'] -%}

with trials as (
    select
        *,
        '' as ticker
    from {{ source('results', 'added_trials') }}
),

counts as (
    {{ count_trials('trials', 'model, horizon, configuration') }}
),

answers as (
    select
        *,
        'added_value' as question,
        'the same model without it' as baseline,
        -- Any noise pulls a rank IC that is below 0 towards it.
        effect > 0 and (measure != 'rank IC' or score > 0) as beats_baseline,
        1 as power,
        -- The bars of the studies' own verdicts, held against the gain alone.
        main_statistic > 3 and case measure
            when 'R2' then effect > least(0.02 * horizon, 0.4) when 'rank IC' then effect > 0.15 else false
        end as is_doubtful,
        is_doubtful and effect > case measure
            when 'R2' then least(0.25 * sqrt(horizon), 0.7) else 0.3
        end as is_impossible,
        {%- for unused in ['first_price_statistic', 'cost_bps', 'break_even_bps'] %}
            null::double as {{ unused }},
        {%- endfor %}
        null::varchar as entry,
        case
            when measure = 'rank IC' then 'date' when horizon = 1 then 'day' else horizon || '-day period'
        end as period,
        30 as fewest_periods
    from {{ ref('added_tests') }}
    inner join trials using ({{ key }}, measure)
),

of_series as (
    select * from answers
    where measure != 'rank IC'
),

of_rankings as (
    select * from answers
    where measure = 'rank IC'
),

judged as (
    select * from ({{ judge('of_series', key, 'counts', also=kept) }})
    union all by name
    select * from ({{ judge('of_rankings', key, 'counts', also=kept, ranks_stocks=true) }})
),

scored as (
    select
        *,
        case when measure = 'QLIKE' then -score else score end as with_score,
        case when measure = 'QLIKE' then effect - score else score - effect end as without_score
    from judged
)

select
    run_id,
    tried,
    model,
    horizon,
    verdict,
    measure,
    with_score,
    without_score,
    effect,
    statistic,
    p,
    p_holm,
    denied_by,
    too_good_to_be_true,
    faded,
    n_periods,
    workspace_trials_so_far,
    survives_trials,
    without_run_id,
    {{ added_value_sentence() }} as sentence
from scored
order by run_id, horizon, model
