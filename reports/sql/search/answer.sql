-- The best variant, allowing for the search
-- The verdict rests on the SPA p-value: how often luck alone gives so good a best. The deflated Sharpe ratio should be
-- above 0.95, though it takes the variants for unrelated and so is strict. Overfitting is near 0.5 if the
-- choice was luck.
select model, money, variants, sharpe, spa_p, deflated_sharpe, overfitting
from metrics.search_verdicts
where run_id = $run
