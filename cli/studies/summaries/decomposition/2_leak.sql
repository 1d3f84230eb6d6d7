-- leak_share is how much of the lead over "tomorrow equals today" the causal run does not keep.
select
    ticker,
    model,
    whole_series_mae,
    causal_mae,
    naive_mae,
    whole_series_hit_rate,
    causal_hit_rate,
    leak_share
from metrics.leak_worth
inner join results.models using (run_id, model)
where run_id = $run_id and not is_baseline
order by error_hidden desc, ticker asc, model asc
