select
    run_id,
    ticker,
    model,
    horizon,
    mcs_p > 0.05 as in_set,
    mcs_p,
    spa_p,
    seed,
    fold_offset
from {{ source('results', 'confidence_sets') }}
order by {{ window_key() }}, mcs_p desc, model asc
