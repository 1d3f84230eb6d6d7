select
    run_id,
    ticker,
    model,
    horizon,
    fold_id,
    count(*) as n,
    {{ share('y_true between y_lower and y_upper') }} as coverage,
    0.95::double as nominal,
    1e4 * avg(y_upper - y_lower) as width_bps,
    {{ share('y_true < y_lower') }} as share_below,
    {{ share('y_true > y_upper') }} as share_above,
    seed,
    fold_offset
from {{ ref('common_predictions') }}
where y_lower is not null and y_upper is not null
group by {{ series_key() }}, fold_id
order by {{ series_key() }}, fold_id
