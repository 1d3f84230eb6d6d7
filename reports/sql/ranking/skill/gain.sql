-- Does fitting help?
-- composite is the plain mean of a stock's ranks on the same features. A model that does not beat it has learnt nothing
-- new.
select model, gain_over_composite, beats_composite, beats_composite_p_holm
from metrics.ranking_verdicts
where run_id = $run and beats_composite is not null
order by gain_over_composite desc
