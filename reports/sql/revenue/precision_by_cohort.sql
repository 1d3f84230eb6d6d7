-- Precision at the top, by cohort
-- The share of the leading firms that outgrew their peers, where chance gives about half; the top 1% is a handful of
-- firms, so it jumps about.
with tops as (
    select
        model, is_baseline, cohort, unnest([10, 5, 1]) as top,
        unnest([top10_precision, top5_precision, top1_precision]) as precision
    from metrics.revenue_by_cohort
    where run_id = $run
)

select format('top {}%: {}', top, model) as ranking, cohort, precision
from tops
order by top desc, is_baseline asc, model asc, cohort asc
