select
    run_id,
    ticker,
    horizon,
    fold_id,
    test_start,
    test_end,
    ks_stat,
    ks_p,
    ks_p < 0.05 as shifted,
    fold_offset
from {{ source('results', 'fold_shifts') }}
inner join {{ source('results', 'folds') }} using (run_id, ticker, horizon, fold_offset, fold_id)
order by run_id, ticker, horizon, fold_offset, fold_id
