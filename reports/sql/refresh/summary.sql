-- The summary
select
    format(
        '{:,} new forecast{} recorded{}',
        count(*) filter (run_id = $run),
        if(count(*) filter (run_id = $run) = 1, '', 's'),
        if(
            bool_or(run_id = $run and status = 'late'),
            format(', {:,} of them late', count(*) filter (run_id = $run and status = 'late')),
            ''
        )
    ) as recorded,
    format(
        'Baselines aside, the live record now holds {:,} forecast{}: '
        || '{:,} scored, {:,} waiting for a bar and {:,} late.',
        count(*),
        if(count(*) = 1, '', 's'),
        count(*) filter (status = 'scored'),
        count(*) filter (status = 'waiting'),
        count(*) filter (status = 'late')
    ) as live_record
from metrics.live_forecasts
where not is_baseline
