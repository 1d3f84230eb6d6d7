-- Hit rate against the majority class
-- A dot right of the line called more moves correctly than always naming the commoner direction did.
select model, is_baseline, hit_rate, majority_rate
from metrics.model_comparison
where $series
order by is_baseline, model
