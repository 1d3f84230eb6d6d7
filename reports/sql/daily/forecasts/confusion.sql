-- Confusion matrices
-- Forecasts by call and outcome, with an unchanged close counted as a fall; with no skill, both rows split alike.
select model, n, true_up, false_up, false_down, true_down
from metrics.classification
inner join results.models using (run_id, model)
where $series and not is_baseline
order by model
