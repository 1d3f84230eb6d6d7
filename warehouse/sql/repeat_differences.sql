with stored as (
    select * from results.predictions
    where run_id = $run_id
),

compared as (
    select
        model,
        coalesce(stored.y_pred = repeated.y_pred, false) as is_same,
        abs(stored.y_pred - repeated.y_pred) as difference
    from stored
    full join read_parquet($parts) as repeated using (ticker, model, horizon, seed, fold_offset, target_date)
)

select
    model,
    count(*) as predictions,
    count(*) filter (not is_same) as differing,
    max(difference) as largest_difference
from compared
group by model
order by model
