-- Verdicts
-- Skill needs a p-value of 0.05 or less after Holm's correction for every trial of the run, and a gain on the
-- benchmark.
select
    model, question, verdict, p_holm, edge_in_words as edge,
    concat_ws(' ', doubt_in_words, if(verdict = 'skill', null, missable_in_words)) as remark
from metrics.significance
where $series and verdict is not null
order by verdict != 'skill', model, question
