-- Settings and libraries that differ
-- Everything that is not listed was the same in both runs.
with entries as (
    select run_id, key as setting, value ->> '$' as value from results.runs, json_each(settings)
    union all
    select run_id, 'version of ' || key as setting, value ->> '$' as value from results.runs, json_each(versions)
)

select setting, max(value) filter (run_id = $run) as first, max(value) filter (run_id = $other) as second
from entries
group by setting
having first is distinct from second
order by setting
