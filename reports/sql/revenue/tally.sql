-- Verdicts
select
    'ranking' as question,
    count(*) as tries,
    count_if(verdict = 'skill') as skill,
    count_if(verdict = 'worse') as worse,
    false as too_good
from metrics.revenue_summary
where run_id = $run and verdict is not null
having tries > 0
