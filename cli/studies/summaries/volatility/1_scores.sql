-- How far QLIKE is below that of the historical mean and of the best baseline, as a mean over tickers:
select
    model,
    horizon,
    avg(gain_over_mean) as gain_over_mean,
    avg(gain_over_best_baseline) as gain_over_best_baseline,
    avg(qlike) as qlike,
    case when count(*) = 1 then any_value(newest.volatility) end as next_volatility
from metrics.volatility_scores
semi join results.runs using (run_id, seed)
left join metrics.volatility_next as newest using (run_id, ticker, model, horizon, seed)
where run_id = $run_id and fold_offset = 0
group by all
order by horizon, qlike
