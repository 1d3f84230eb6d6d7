-- Verdicts by question
select
    question,
    count(*) as tries,
    count_if(verdict = 'skill') as skill,
    count_if(verdict = 'worse') as worse,
    bool_or(too_good_to_be_true) as too_good
from metrics.significance
where run_id = $run and verdict is not null and ticker = coalesce($ticker, ticker)
group by question
order by question
