-- Every ticker
-- The effect is how far the model's QLIKE is below that of the strongest baseline that it has to beat.
select ticker, model, verdict, baseline, effect, p_holm
from metrics.volatility_significance
where $main_grid and verdict is not null
order by ticker, question, model
