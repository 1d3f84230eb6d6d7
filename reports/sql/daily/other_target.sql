-- The newest earlier run of these tickers whose target, price or return, was the other one
select max(earlier.run_id)
from results.runs as this, results.runs as earlier
where
    this.run_id = $run and earlier.run_id < this.run_id and earlier.status = 'finished'
    and earlier.study = this.study and (earlier.settings ->> 'target') != (this.settings ->> 'target')
    and earlier.run_id in (
        select run_id from results.folds where ticker in (select ticker from results.folds where run_id = $run)
    )
