-- Results
-- Each run allows for its own variants only.
select if(run_id = $run, 'first', 'second') as run, model, money, variants, sharpe, spa_p, deflated_sharpe, overfitting
from metrics.search_verdicts
where run_id in ($run, $other)
order by run
