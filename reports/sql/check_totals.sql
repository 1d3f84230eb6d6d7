select
    check_name,
    case
        when bool_and(passed) then 'passed'
        when bool_or(not passed and on_failure = 'stop') then 'failed'
        when bool_or(not passed and on_failure = 'declared') then 'declared'
        else 'faults'
    end as outcome,
    count(*) as subjects,
    sum(rows_examined)::bigint as rows_examined,
    sum(rows_failed)::bigint as rows_failed
from quality.checks
where run_id = $run
group by check_name
order by outcome = 'passed', outcome != 'failed', check_name
