select sentence from metrics.minute_verdicts
where run_id = $run_id
order by money != 'skill', ticker, model
