-- Judged by the calendar and the raw closes, not by the models that made the rows.
with bars as (
    select
        file_row_number as bar,
        ticker,
        starts_at,
        date,
        y
    from read_parquet($file, file_row_number = true)
)

select
    newest.ticker as subject,
    newest.date,
    oldest.starts_at as window_start,
    newest.starts_at as newest_bar,
    newest.y,
    not coalesce(
        oldest.ticker = newest.ticker
        and newest.starts_at - oldest.starts_at = interval 9 minute
        and oldest.starts_at >= sessions.opens_at
        and labelled.known_at <= sessions.closes_at
        and abs(newest.y - ln(labelled.close / known.close)) < 1e-12,
        false
    ) as failed
from windows
inner join bars as oldest on windows.oldest = oldest.bar
inner join bars as newest on windows.newest = newest.bar
inner join raw.minute_tickers as listings on newest.ticker = listings.ticker
left join raw.sessions on listings.exchange = sessions.exchange and newest.date = sessions.date
left join raw.minute_bars as known on newest.ticker = known.ticker and newest.starts_at = known.starts_at
left join raw.minute_bars as labelled on known.ticker = labelled.ticker and known.known_at = labelled.starts_at
