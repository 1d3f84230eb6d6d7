with statistics as (
    select
        run_id,
        ticker,
        model,
        n_days,
        unnest(['direction', 'beats_reversal', 'money']) as question,
        unnest([edge_over_majority, edge_over_reversal, net_bps]) as effect,
        unnest([edge_over_majority_se, edge_over_reversal_se, net_bps_se]) as se,
        delayed_net_bps / nullif(delayed_net_bps_se, 0) as delayed_t
    from {{ ref('minute_accuracy') }}
    inner join {{ ref('minute_economics') }} using (run_id, ticker, model)
    inner join {{ source('results', 'models') }} using (run_id, model)
    where not is_baseline
),

-- Bounce pays only at the very close that made the call, so money must also be there a minute later.
tests as (
    select
        *,
        effect / nullif(se, 0) as statistic,
        if(question = 'money' and delayed_t < statistic, delayed_t, statistic) as weaker_statistic,
        {{ student_t_cdf('-weaker_statistic', 'n_days - 1') }} as p,
        {{ student_t_cdf('statistic', 'n_days - 1') }} as p_worse
    from statistics
),

better as (
    {{ holm('tests', 'p', 'run_id, question', 'p_holm') }}
),

corrected as (
    {{ holm('better', 'p_worse', 'run_id, question', 'p_worse_holm') }}
)

select
    run_id,
    ticker,
    model,
    question,
    case
        -- With fewer clusters the standard errors are too rough to trust.
        when n_days < 10 then 'no evidence'
        when p_holm <= 0.05 then 'skill'
        when p_worse_holm <= 0.05 then 'worse'
        else 'no evidence'
    end as verdict,
    effect,
    statistic,
    p,
    p_holm,
    p_worse_holm,
    se * (
        {{ normal_critical('0.05 / count(*) over (partition by run_id, question)') }} + {{ normal_critical(0.2) }}
    ) as detectable
from corrected
