-- Error of the price
-- A dot left of the line missed the next close by less than "tomorrow equals today" did.
select model, is_baseline, mae, naive_mae
from metrics.price_errors
inner join results.models using (run_id, model)
where $series
order by is_baseline, model
