with this_run as (
    select * from quality.checks
    where run_id = $run
),

last_run as (
    select * from quality.checks
    where run_id = $previous
)

select
    check_name as "check",
    subject,
    case
        when this_run.passed is null then 'no longer checked'
        when this_run.passed then 'now passes'
        when coalesce(last_run.passed, true) then 'newly fails'
        else 'still fails'
    end as change,
    coalesce(last_run.rows_failed, 0) as "rows failed before",
    coalesce(this_run.rows_failed, 0) as "rows failed now"
from this_run
full join last_run using (check_name, subject)
where coalesce(this_run.rows_failed, 0) != coalesce(last_run.rows_failed, 0)
order by change, check_name, subject
