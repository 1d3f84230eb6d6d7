-- The data
select
    format(
        'SEC filings of {:,} firms, ranked in the cohorts {} to {}. {}',
        count(distinct cik), min(cohort), max(cohort),
        if(
            count(outperform) = 0,
            'No ranked cohort has outcomes yet, so nothing shows whether the ranking has skill.',
            format('{:,} of the {:,} rankings have an outcome to be scored on.', count(outperform), count(*))
        )
    )
from results.revenue_firms
where run_id = $run
