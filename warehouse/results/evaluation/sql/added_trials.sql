insert into results.added_trials by name
-- Other tickers make another trial, and so do other forecasts for the same days, as from a table that was reloaded.
with variants as (
    select
        model,
        string_agg(distinct ticker || ' ' || variant, ' ' order by ticker || ' ' || variant) as listed
    from results.trials
    where run_id = $run_id
    group by model
)

select distinct
    run_id,
    model,
    horizon,
    $names as tried,
    $without as without_run_id,
    $scored_by as measure,
    md5(concat_ws(' ', own.configuration, plain.configuration, variants.listed)) as configuration
from results.added_days
inner join results.models as own using (run_id, model)
inner join (from results.models where run_id = $without) as plain using (model)
left join variants using (model)
where run_id = $run_id
