-- The shorter horizons have a few more days than were asked for.
create or replace table results.predictions as
select * replace (concat_ws(' ', run_id, ticker, horizon) as run_id)
from results.predictions
qualify row_number() over (partition by run_id, ticker, model, horizon order by target_date) <= $days
