-- What changed
-- Everything that is not listed was the same in both runs. Of models, features and tickers, each run shows those that
-- the other lacks.
with members as (
    select distinct run_id, 'models' as setting, model as name from results.models
    union all
    select distinct run_id, 'tickers' as setting, ticker as name from results.folds
    union all
    select distinct run_id, 'tickers' as setting, ticker as name from results.minute_tickers
    union all
    select distinct run_id, 'features' as setting, subject as name from quality.checks
    where check_name = 'truncation' and subject != 'the set of rows'
),

own_members as (
    from members where run_id in ($run, $other) qualify count(*) over (partition by setting, name) = 1
),

entries as (
    select
        run_id, setting, 1 as place,
        array_to_string(list(name order by name)[:8], ', ')
        || if(count(*) > 8, format(' and {:,} more', count(*) - 8), '') as value
    from own_members
    group by run_id, setting
    union all
    select
        run_id, if(key = 'features', 'features chosen', key) as setting, 2 as place,
        if(type = 'ARRAY', array_to_string(value::varchar[], ', '), value ->> '$') as value
    from results.runs, json_each(settings)
    where key not in ('models', 'tickers', 'jobs')
    union all
    select run_id, 'version of ' || key as setting, 3 as place, value ->> '$' as value
    from results.runs, json_each(versions)
)

select
    setting, max(nullif(value, '')) filter (run_id = $run) as first,
    max(nullif(value, '')) filter (run_id = $other) as second
from entries
group by setting, place
having first is distinct from second
order by place, setting
