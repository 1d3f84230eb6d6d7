-- The data
select
    format(
        'It is the best of {:,} variants on {}, from {} to {}. A variant''s gain is what its timing adds to holding '
        || 'its mean position, after transaction costs.',
        variants,
        ticker,
        min(date),
        max(date)
    )
from metrics.search_verdicts
inner join metrics.search_gains using (run_id)
where run_id = $run
group by variants, ticker
