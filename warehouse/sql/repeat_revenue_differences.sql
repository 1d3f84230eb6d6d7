select
    model,
    count(*) as scores,
    count(*) filter (
        (stored.score, stored.probability) is distinct from (repeated.score, repeated.probability)
    ) as differing,
    max(abs(stored.probability - repeated.probability)) as largest_difference
from (select * from results.revenue_scores where run_id = $run_id) as stored
full join read_parquet($parts) as repeated using (model, cohort, cik)
group by model
order by model
