-- The newest list, and how its top fared in the past
with newest as (
    select
        model, decision_date, count(*) as firms, ceil(count(*) / 10)::bigint as top_tenth,
        array_to_string(list(name order by rank)[:3], ', ') as leaders
    from metrics.revenue_candidates
    where run_id = $run and is_newest
    group by model, decision_date
)

select
    concat_ws(
        ' ',
        format('On the filings up to {}, {} ranks {:,} firms, led by {}.', decision_date, model, firms, leaders),
        format(
            'In past cohorts {:.0f}% of its top tenth outgrew their industry, against {:.0f}% of all firms. '
            || 'Now that is ranks 1 to {:,}.',
            100 * top10_precision, 100 * base_rate, top_tenth
        )
    ) as finding
from newest
left join (from metrics.revenue_summary where run_id = $run) using (model)
