select
    series,
    not has_vintages as revised,
    period_days + release_lag_days as max_age_days
from {{ source('raw', 'macro_series') }}
