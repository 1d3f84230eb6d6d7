-- The best trial of each question
select
    *,
    count(*) over same_question as trials,
    count(*) filter (verdict = 'skill') over same_question as with_skill,
    count(*) filter (verdict = 'worse') over same_question as worse,
    count(distinct ticker) over () as tickers,
    bool_or(too_good_to_be_true) over () as any_too_good
from metrics.significance
where run_id = $run and ticker = coalesce($ticker, ticker) and verdict is not null
window same_question as (partition by question)
qualify
    row_number() over (
        same_question
        order by verdict in ('skill', 'biased') desc, statistic desc nulls last, effect desc, ticker asc, model asc
    ) = 1
order by question not in ('direction', 'ranking'), question = 'beyond_factors', question = 'money', question
