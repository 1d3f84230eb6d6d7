with marked as (
    select
        run_id,
        ticker,
        row_number() over (partition by ticker, configuration, horizon, fold_offset order by run_id) = 1 as is_new
    from {{ source('results', 'trials') }}
),

by_run as (
    select
        run_id,
        ticker,
        count_if(is_new) as new_trials
    from marked
    group by all
)

select
    run_id,
    ticker,
    (sum(new_trials) over (partition by ticker order by run_id))::bigint as trials_so_far,
    (sum(new_trials) over (partition by ticker))::bigint as n_trials
from by_run
