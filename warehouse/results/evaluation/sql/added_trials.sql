insert into results.added_trials by name
select distinct
    run_id,
    model,
    horizon,
    $tried as tried,
    $without as without_run_id,
    $measure as measure,
    md5(concat_ws(' ', own.configuration, plain.configuration, $tickers)) as configuration
from results.added_days
inner join results.models as own using (run_id, model)
inner join (from results.models where run_id = $without) as plain using (model)
where run_id = $run_id
