select
    run_id,
    ticker,
    model,
    sum(calls)::bigint as n,
    sum(trips)::bigint as round_trips,
    {%- for prefix in ['', 'delayed_'] %}
        sum({{ prefix }}gain) / n as {{ prefix }}gain_bps,
        sum({{ prefix }}gain - lean * {{ prefix }}drift) / round_trips as {{ prefix }}break_even_bps,
        sum({{ prefix }}net) / n as {{ prefix }}net_bps,
        {{ clustered_se(prefix ~ 'net', 'calls') }} as {{ prefix }}net_bps_se,
    {%- endfor %}
    cost_bps,
    spread_bps
from {{ ref('minute_gains') }}
group by run_id, ticker, model, cost_bps, spread_bps
order by run_id, ticker, model
