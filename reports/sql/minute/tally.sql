-- Verdicts by question
select
    replace(question, 'beats_reversal', 'beating reversal') as asked,
    count(*) as tries,
    count_if(verdict = 'skill') as skill,
    count_if(verdict = 'worse') as worse,
    false as too_good
from metrics.minute_significance
where run_id = $run and ticker = coalesce($ticker, ticker)
group by question
order by question != 'direction', question
