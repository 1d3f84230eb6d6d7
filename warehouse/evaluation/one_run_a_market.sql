-- The shorter horizons have a few more days than were asked for.
create or replace table results.predictions as
select * replace (concat_ws(' ', ticker, horizon, model = $apart) as run_id)
from results.predictions
where run_id = $run_id
qualify row_number() over (partition by ticker, model, horizon, seed, fold_offset order by target_date) <= $days
