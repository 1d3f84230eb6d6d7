select
    * exclude (market),
    market::varchar as run_id,
    'SIMULATED' as ticker,
    $horizon::integer as horizon,
    0 as seed,
    0 as fold_offset,
    0 as fold_id,
    true as scored
from markets
