-- Verdicts in words
select sentence from metrics.verdicts
where run_id = $run and ticker = $ticker and not is_baseline
order by not too_good_to_be_true, 'skill' not in (direction, magnitude, money), horizon, seed, fold_offset, model
