-- The newest honest revenue run on filings like the loaded ones, and the first of $models that it trained.
select
    run_id,
    models.model
from results.runs
inner join results.models using (run_id)
where
    runs.study = 'revenue' and runs.status = 'finished' and not runs.leaky
    and (runs.settings ->> 'shuffle_labels') = 'false'
    and runs.simulated = (select bool_or(filings.simulated) from raw.sec_filings as filings)
    and list_contains($models, models.model)
order by run_id desc, list_position($models, models.model) asc
limit 1
