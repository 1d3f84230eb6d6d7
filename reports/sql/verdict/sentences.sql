-- Verdicts in words
select sentence from metrics.verdicts
where run_id = $run and ticker = coalesce($ticker, ticker) and not is_baseline
order by too_good_to_be_true desc, skills desc, sentence asc
