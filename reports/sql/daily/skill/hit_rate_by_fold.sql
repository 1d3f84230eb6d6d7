-- Hit rate over the majority class, by fold
-- Blue folds beat their own majority class, orange ones lost to it and grey ones tied. Colour is no test: luck and
-- leaks turn folds blue too.
select model, is_baseline, fold_id, strftime(first_date, '%Y-%m') as starts, edge
from metrics.by_fold
inner join results.models using (run_id, model)
where $series
order by is_baseline, model, fold_id
