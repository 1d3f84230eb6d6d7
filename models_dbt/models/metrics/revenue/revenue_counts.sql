{{ config(materialized='ephemeral') }}

-- A firm's placement is the share of the other class that it beats. Their mean is the AUC, and their variances
-- give its own (DeLong, DeLong and Clarke-Pearson 1988).
with placed as (
    select
        *,
        (
            count(*) filter (not outperform) over up_to_score - count(*) filter (not outperform) over same_score / 2
        ) / nullif(count(*) filter (not outperform) over everyone, 0) as losers_below,
        (
            count(*) filter (outperform) over up_to_score - count(*) filter (outperform) over same_score / 2
        ) / nullif(count(*) filter (outperform) over everyone, 0) as winners_below
    from {{ ref('revenue_ranks') }}
    window
        everyone as (partition by run_id, model, cohort),
        up_to_score as (partition by run_id, model, cohort order by score),
        same_score as (partition by run_id, model, cohort, score)
)

select
    run_id,
    model,
    cohort,
    count(outperform) as n,
    count(*) - n as n_unlabelled,
    count(*) filter (outperform) as winners,
    avg(losers_below) filter (outperform) as auc,
    var_samp(losers_below) filter (outperform) / winners
    + var_samp(winners_below) filter (not outperform) / (n - winners) as auc_variance,
    {% for percent in [10, 5, 1] %}
        {% set in_top = '100 * (rank - 1) < ' ~ percent ~ ' * n_ranked' %}
        count(*) filter ({{ in_top }} and outperform) as top{{ percent }}_hits,
        count(outperform) filter ({{ in_top }}) as top{{ percent }}_n,
        count(*) filter ({{ in_top }} and outperform is null) as top{{ percent }}_unlabelled,
    {% endfor %}
    count(*) filter (outperform = (probability > 0.5)) as right_calls,
    count(outperform) filter (probability > 0.5) as yes_calls,
    count(*) filter (outperform and probability > 0.5) as right_yes_calls
from placed
group by run_id, model, cohort
having n > 0
