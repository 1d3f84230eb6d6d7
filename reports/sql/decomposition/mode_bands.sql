-- Which modes make which band, in the last fold
-- A mode joins the high band if its entropy is above the mean of the modes.
select decomposer, mode, band, centre_frequency, sample_entropy, approximate_entropy
from results.mode_bands
where run_id = $run and ticker = $ticker
qualify fold_id = max(fold_id) over ()
order by decomposer != 'ssa_vmd', decomposer, mode
