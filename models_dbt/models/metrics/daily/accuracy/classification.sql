with confusion as (
    select
        {{ series_key() }},
        count(*) as n,
        count_if(y_pred > 0 and y_true > 0)::bigint as true_up,
        count_if(y_pred > 0 and y_true <= 0)::bigint as false_up,
        count_if(y_pred <= 0 and y_true > 0)::bigint as false_down,
        count_if(y_pred <= 0 and y_true <= 0)::bigint as true_down,
        avg(pow(p_up - (y_true > 0)::integer, 2)) as brier
    from {{ ref('common_predictions') }}
    group by all
),

ranked as (
    select
        {{ series_key() }},
        y_true > 0 as went_up,
        {{ mid_rank('p_up', series_key()) }} as place
    from {{ ref('common_predictions') }}
    where p_up is not null
),

areas as (
    select
        {{ series_key() }},
        {{ rank_sum_u('place', 'went_up') }} / nullif(count_if(went_up) * count_if(not went_up), 0) as auc
    from ranked
    group by all
)

select
    run_id,
    ticker,
    model,
    horizon,
    n,
    true_up / nullif(true_up + false_up, 0) as precision,
    true_up / nullif(true_up + false_down, 0) as recall,
    2 * true_up / nullif(2 * true_up + false_up + false_down, 0) as f1,
    brier,
    auc,
    true_up,
    false_up,
    false_down,
    true_down,
    seed,
    fold_offset
from confusion
left join areas using ({{ series_key() }})
order by {{ series_key() }}
