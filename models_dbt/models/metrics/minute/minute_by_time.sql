with by_half_hour as (
    select
        *,
        minutes_after_open // 30 * 30 as from_minute
    from {{ source('results', 'minute_predictions') }}
),

measures as (
    {{ minute_measures('by_half_hour', 'run_id, ticker, from_minute') }}
)

select * from measures
order by run_id, ticker, model, from_minute
