-- Close and denoised close, over the last 120 days
-- A denoised line that turns before the close does has seen the future.
select decomposer, date, close, denoised
from results.bands
where run_id = $run and ticker = $ticker and decomposer like 'ssa%'
qualify
    row_number() over (partition by decomposer order by date desc) <= 120
    and decomposer = max(decomposer) over ()
order by date
