-- Modes
-- From the slowest to the fastest, each on its own scale, for the study's main decomposer.
select format('{}: mode {}', decomposer, mode) as name, date, value
from results.modes
where run_id = $run and ticker = $ticker
qualify dense_rank() over (order by decomposer != 'ssa_vmd', decomposer) = 1
order by mode, date
