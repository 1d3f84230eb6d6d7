{%- set questions = ['direction', 'magnitude', 'money'] -%}

with answers as (
    select
        {{ series_key() }},
        n,
        n_tested,
        is_baseline,
        too_good_to_be_true,
        {%- for question in questions %}
            {{ answer(question, 'verdict') }} as {{ question }},
            {{ answer(question, 'p_holm') }} as {{ question }}_p_holm,
        {%- endfor %}
        {{ answer('direction', 'detectable') }} as detectable_edge,
        {{ answer('magnitude', 'detectable') }} as detectable_r2,
        {{ answer('money', 'detectable') }} as detectable_alpha,
        max(p) filter (where verdict = 'skill') as weakest_p
    from {{ ref('significance') }}
    group by all
),

-- Only tries up to this run count, so that a stored verdict never changes. metrics.trials counts all.
tries as (
    select
        run_id,
        ticker,
        trials_so_far
    from {{ ref('trial_counts') }}
),

runs as (
    select
        run_id,
        leaky,
        simulated,
        seed as first_seed
    from {{ source('results', 'runs') }}
)

select
    run_id,
    ticker,
    model,
    horizon,
    direction,
    magnitude,
    money,
    too_good_to_be_true,
    n,
    detectable_edge,
    detectable_r2,
    detectable_alpha,
    direction_p_holm,
    magnitude_p_holm,
    money_p_holm,
    n_tested,
    trials_so_far,
    seed,
    fold_offset,
    is_baseline,
    leaky,
    simulated,
    {{ verdict_sentence() }} as sentence
from answers
inner join runs using (run_id)
left join tries using (run_id, ticker)
order by {{ window_key() }}, is_baseline, model
