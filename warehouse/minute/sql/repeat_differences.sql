with stored as (
    select * from results.minute_predictions
    where run_id = $run_id
),

repeated as (
    select
        calls.*,
        bars.ticker,
        bars.starts_at
    from calls
    inner join read_parquet($file, file_row_number = true) as bars on calls.bar = bars.file_row_number
)

select
    model,
    count(*) as predictions,
    count(*) filter (
        stored.p_up is distinct from repeated.p_up or stored.called_up is distinct from repeated.called_up
    ) as differing,
    max(abs(stored.p_up - repeated.p_up)) as largest_difference
from stored
full join repeated using (ticker, model, starts_at)
group by model
order by model
