with judged as (
    select distinct
        run_id,
        decision_date
    from {{ source('results', 'ranking_returns') }}
)

select
    run_id,
    year(decision_date) as year,
    count(*) as n_dates,
    {%- for count in ['n_ranked', 'n_no_bar', 'n_halted', 'n_at_limit', 'n_vanished', 'n_delisting_returns'] %}
        sum({{ count }})::bigint as {{ count }},
    {%- endfor %}
    sum(periods.n_no_bar + periods.n_halted + periods.n_at_limit) / sum(periods.n_ranked) as share_untradable
from {{ source('results', 'ranking_periods') }} as periods
inner join judged using (run_id, decision_date)
group by all
order by run_id, year
