-- The data
with tested as (
    select
        max(n_stocks) as n_stocks, max(n_dates) as n_dates, min(first_date) as first_date, max(last_date) as last_date
    from metrics.ranking_summary
    where run_id = $run
)

select
    coalesce(
        format(
            'About {:,.0f} stocks, ranked {}{} on {:,} dates from {} to {}, and traded {}.',
            n_stocks, rebalance, if(neutral = 'sector', ' within their sectors', ''), n_dates, first_date, last_date,
            case lag when 0 then 'at that close' when 1 then 'at the next close' else lag || ' closes later' end
        ),
        'No ranking has outcomes yet, so nothing shows whether it has skill.'
    )
from metrics.ranking_runs
cross join tested
where run_id = $run
