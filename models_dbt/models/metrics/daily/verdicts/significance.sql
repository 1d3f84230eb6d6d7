with money as (
    select
        {{ series_key() }},
        alpha,
        alpha_t,
        alpha_p,
        alpha_se,
        alpha_next_open
    from {{ ref('economics') }}
    where strategy = 'long_flat'
),

-- `sound` is what skill needs besides a small p-value.
answers as (
    select
        {{ series_key() }},
        n,
        n_tested,
        is_baseline,
        unnest(['direction', 'magnitude', 'money']) as question,
        unnest([hit_rate - majority_rate, r2_oos, alpha]) as effect,
        unnest([pt_stat, cw_stat, alpha_t]) as statistic,
        unnest([pt_p, cw_p, alpha_p]) as p,
        unnest([pt_rarest_cell >= 5, tracking_stat is not null, coalesce(alpha_next_open > 0, true)]) as sound,
        unnest([null, {{ normal_cdf('-tracking_stat') }}, null]) as tracking_p,
        alpha_se,
        (hit_rate > greatest(0.56, majority_rate + 0.02) and pt_p < 0.001)
        or (r2_oos > 0.02 and cw_p < 0.001) as suspect
    from {{ ref('model_comparison') }}
    inner join money using ({{ series_key() }})
),

families as (
    select
        answers.*,
        not is_baseline and not leaky and coalesce(json_extract_string(settings, 'target'), '') != 'price' as judged,
        if(judged, p, null) as p_better,
        1 - p_better as p_worse,
        if(judged, tracking_p, null) as p_tracking,
        count(p_better) over (partition by run_id, question) as family_size
    from answers
    inner join {{ source('results', 'runs') }} using (run_id)
),

better as (
    {{ holm('families', 'p_better', 'run_id, question', 'p_holm') }}
),

-- The historical mean is noisy, so a good constant passes Clark-West three times in ten. It tracks nothing.
tracked as (
    {{ holm('better', 'p_tracking', 'run_id, question', 'tracking_p_holm') }}
),

corrected as (
    {{ holm('tracked', 'p_worse', 'run_id, question', 'p_worse_holm') }}
)

select
    run_id,
    ticker,
    model,
    horizon,
    question,
    case
        when not judged then null
        -- On fewer days the tests' normal approximations reject too often.
        when n_tested < 30 then 'no evidence'
        when greatest(p_holm, tracking_p_holm) <= 0.05 and effect > 1e-12 and sound then 'skill'
        when p_worse_holm <= 0.05 then 'worse'
        else 'no evidence'
    end as verdict,
    effect,
    statistic,
    p,
    p_holm,
    p_worse_holm,
    tracking_p_holm,
    family_size,
    {{ detectable_effect() }} as detectable,
    coalesce(suspect, false) as too_good_to_be_true,
    n,
    n_tested,
    seed,
    fold_offset,
    is_baseline
from corrected
