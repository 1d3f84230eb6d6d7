-- Through the other views, every run of every study would be scored first. The gate has seen to it that all models
-- of these runs forecast the same days.
with forecasts as (
    select * from {{ source('results', 'predictions') }}
    where
        scored
        and run_id in (
            select unnest([pairs.run_id, pairs.causal_run_id]) from {{ source('results', 'twins') }} as pairs
        )
),

errors as (
    {{ price_measures('forecasts') }}
),

hits as (
    select
        {{ series_key() }},
        {{ share('(y_true > 0) = (y_pred > 0)') }} as hit_rate
    from forecasts
    group by all
),

scores as (
    select * from errors
    inner join hits using ({{ series_key() }})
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
