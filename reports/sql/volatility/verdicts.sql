-- Verdicts
-- EWMA, GARCH and HAR have to beat the historical mean, and any other model all four. The baseline is the strongest
-- of those that it meets, and the effect is how far its QLIKE is below that one's.
select model, verdict, baseline, effect, p_holm, detectable
from metrics.volatility_significance
where $series and verdict is not null
order by question asc, effect desc
