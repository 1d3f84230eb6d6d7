with days as (
    select
        run_id,
        ticker,
        model,
        least(floor(p_up * 50), 49) / 50 as p_from,
        date,
        count(*) as calls,
        sum(p_up) as expected_ups,
        count_if(y_true > 0)::double as ups
    from {{ source('results', 'minute_predictions') }}
    where y_true != 0 and p_up is not null
    group by all
)

select
    run_id,
    ticker,
    model,
    p_from,
    sum(calls)::bigint as n,
    sum(expected_ups) / n as mean_p_up,
    sum(ups) / n as up_rate,
    {{ clustered_se('ups', 'calls') }} as up_rate_se
from days
group by run_id, ticker, model, p_from
order by run_id, ticker, model, p_from
