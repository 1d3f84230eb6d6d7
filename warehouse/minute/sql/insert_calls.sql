insert into results.minute_predictions by name
select
    $run_id as run_id,
    calls.* exclude (bar),
    bars.ticker,
    bars.date,
    bars.starts_at,
    bars.minutes_after_open,
    bars.y as y_true,
    bars.y_delayed
from calls
inner join read_parquet($file, file_row_number = true) as bars on calls.bar = bars.file_row_number
