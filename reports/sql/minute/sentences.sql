-- Verdicts in words
select sentence from metrics.minute_verdicts
where run_id = $run and ticker = coalesce($ticker, ticker)
order by money != 'skill', ticker, model
