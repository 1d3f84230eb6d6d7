insert into results.trials by name
with series as (
    select
        run_id,
        ticker,
        model,
        horizon,
        seed,
        fold_offset,
        configuration,
        sum(hash(target_date, y_pred)) as forecasts
    from results.predictions
    inner join results.models using (run_id, model)
    where run_id = $run_id and scored and not is_baseline
    group by all
),

-- A further seed is a further try only if it changes the forecasts.
distinct_seeds as (
    select
        *,
        min(seed) over (partition by ticker, model, horizon, fold_offset, forecasts) as same_as,
        min(seed) over () as first_seed
    from series
)

select
    run_id,
    ticker,
    model,
    horizon,
    seed,
    fold_offset,
    configuration || if(same_as = first_seed, '', ' seed ' || same_as) as configuration
from distinct_seeds
