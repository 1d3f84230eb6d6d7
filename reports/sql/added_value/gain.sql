-- How the gain built up
-- The line ends at the whole gain in the score. A real one rises steadily; luck and leaks come in bursts.
select
    model || if(horizon > 1, ', ' || horizon || ' days', '') as model,
    date,
    sum(with_score - without_score) over (series order by date) / count(*) over series as gain
from results.added_days
where run_id = $run
window series as (partition by added_days.model, horizon)
order by model, date
