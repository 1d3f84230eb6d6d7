with series as (
    select
        {{ series_key() }},
        stride,
        count(y_overnight) > 0 as has_opens,
        list(target_date order by day_number) as all_dates,
        list(exp(y_true) - 1 order by day_number) as all_market,
        -- On a day with no open, the first price to be had is the one that ends the period.
        list(exp(coalesce(y_overnight, y_true)) - 1 order by day_number) as all_overnight,
        list(if(y_pred > 0, 1, -1)::tinyint order by day_number) as all_calls
    from {{ ref('common_predictions') }}
    group by all
)

select
    {{ series_key() }},
    has_opens,
    list_slice(all_dates, 1, -1, stride) as dates,
    list_slice(all_market, 1, -1, stride) as market,
    list_slice(all_overnight, 1, -1, stride) as overnight,
    list_slice(all_calls, 1, -1, stride) as calls,
    list_slice(list_prepend(0, all_calls), 1, -2, stride) as late_calls
from series
