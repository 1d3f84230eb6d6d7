select
    run_id,
    ticker,
    model,
    horizon,
    count(*) as n_offsets,
    {%- for r2 in ['r2_oos', 'r2_fold_median', 'r2_fold_mean'] %}
        min({{ r2 }}) as {{ r2 }}_min,
        max({{ r2 }}) as {{ r2 }}_max,
        max({{ r2 }}) - min({{ r2 }}) as {{ r2 }}_range,
    {%- endfor %}
    seed
from {{ ref('model_comparison') }}
group by run_id, ticker, model, horizon, seed
having count(*) > 1
order by run_id, ticker, horizon, seed, model
