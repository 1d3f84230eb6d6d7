-- Reasons for doubt
select
    format(
        'It rests on {} yearly cohort{}, and {:.0f}% of the firms ranked in them have no outcome: they failed, were '
        || 'bought or had too few peers.',
        n_cohorts, if(n_cohorts = 1, '', 's'), 100 * unlabelled / (n + unlabelled)
    ) as doubt
from (
    select count(*) as n_cohorts, sum(n) as n, sum(n_unlabelled) as unlabelled
    from metrics.revenue_by_cohort
    where run_id = $run and model = 'growth' and auc is not null
)
where n_cohorts > 0
