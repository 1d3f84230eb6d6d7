with days as (
    select
        {{ window_key() }},
        target_date,
        any_value(feature_date) as feature_date,
        any_value(y_true) as y_true,
        any_value(benchmark) as benchmark,
        any_value(close_t) as close_t,
        map_from_entries(list_sort(list(row(model, y_pred)))) as forecasts
    from {{ ref('common_predictions') }}
    group by all
)

select
    run_id,
    ticker,
    horizon,
    feature_date,
    target_date,
    close_t,
    y_true,
    benchmark,
    forecasts,
    seed,
    fold_offset
from days
order by {{ window_key() }}, target_date
