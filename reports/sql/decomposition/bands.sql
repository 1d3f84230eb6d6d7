-- Bands
-- The regular modes sum to the low band and the irregular ones to the high band; each gets its own forecast.
select format('{}: {} band', decomposer, unnest(['low', 'high'])) as name, date, unnest([low, high]) as value
from (
    from results.bands
    where run_id = $run and ticker = $ticker
    qualify dense_rank() over (order by decomposer != 'ssa_vmd', decomposer) = 1
)
order by name desc, date asc
