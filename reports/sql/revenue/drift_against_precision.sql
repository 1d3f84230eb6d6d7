-- Drift against precision
-- One dot for each cohort; a falling line says that drift costs precision, but so few dots prove little.
select cohort, distance, top10_precision, fitted_precision
from metrics.revenue_drift
where run_id = $run and top10_precision is not null
order by distance
