with scores as (
    select
        run_id,
        ticker,
        model,
        errors.n,
        errors.mae,
        errors.rmse,
        errors.mape,
        errors.naive_mae,
        errors.naive_rmse,
        errors.naive_mape,
        comparison.hit_rate
    from {{ ref('price_errors') }} as errors
    inner join {{ ref('model_comparison') }} as comparison using ({{ series_key() }})
)

select
    twins.run_id,
    twins.causal_run_id,
    whole.ticker,
    whole.model,
    whole.n,
    {% for measure in ['mae', 'rmse', 'mape'] %}
        whole.{{ measure }} as whole_series_{{ measure }},
        causal.{{ measure }} as causal_{{ measure }},
        whole.naive_{{ measure }},
    {% endfor %}
    whole.hit_rate as whole_series_hit_rate,
    causal.hit_rate as causal_hit_rate,
    1 - whole.mae / nullif(causal.mae, 0) as error_hidden,
    case
        when whole.mae < whole.naive_mae * (1 - 1e-9)
            then (least(causal.mae, whole.naive_mae) - whole.mae) / (whole.naive_mae - whole.mae)
    end as leak_share
from {{ source('results', 'twins') }} as twins
inner join scores as whole on twins.run_id = whole.run_id
inner join scores as causal
    on twins.causal_run_id = causal.run_id and whole.ticker = causal.ticker and whole.model = causal.model
order by twins.run_id, whole.ticker, whole.model
