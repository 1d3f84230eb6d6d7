-- A change of settings does not start the record afresh, or a bad record could be shed.
with live as (
    select
        ticker,
        model,
        horizon,
        count(*) as n_forecasts,
        count(y_true) as n_scored,
        count(*) filter (status = 'waiting') as n_waiting,
        count(*) filter (status = 'late') as n_late,
        {{ share('(y_true > 0) = (y_pred > 0)') }} as hit_rate,
        {{ majority(share('y_true > 0')) }} as majority_rate,
        0.5 / sqrt(nullif(ceil(n_scored / horizon), 0)) as hit_rate_se,
        {{ r2_oos() }} as r2_oos,
        {{ share('y_true between y_lower and y_upper') }} as coverage,
        min(target_date) as first_date,
        max(target_date) as last_date,
        count(distinct configuration) as n_configurations,
        arg_max(configuration, recorded_at) as newest_configuration,
        bool_or(is_baseline) as is_baseline,
        bool_or(simulated) as simulated
    from {{ ref('live_forecasts') }}
    group by ticker, model, horizon
),

back_tests as (
    select
        ticker,
        model,
        horizon,
        max(run_id) as run_id,
        arg_max(seed, run_id) as seed
    from {{ source('results', 'folds') }}
    inner join {{ source('results', 'models') }} as models using (run_id)
    inner join {{ source('results', 'runs') }} using (run_id)
    inner join live using (ticker, model, horizon)
    where study = 'daily' and status = 'finished' and not leaky and models.configuration = live.newest_configuration
    group by all
),

back_test_scores as (
    select
        ticker,
        model,
        horizon,
        run_id as backtest_run_id,
        count(*) as backtest_n,
        {{ share('(y_true > 0) = (y_pred > 0)') }} as backtest_hit_rate,
        {{ majority(share('y_true > 0')) }} as backtest_majority_rate,
        {{ r2_oos() }} as backtest_r2_oos
    from {{ source('results', 'predictions') }}
    inner join back_tests using (run_id, ticker, model, horizon, seed)
    where scored and fold_offset = 0
    group by ticker, model, horizon, run_id
)

select
    live.* exclude (newest_configuration),
    back_test_scores.* exclude (ticker, model, horizon)
from live
left join back_test_scores using (ticker, model, horizon)
order by ticker, horizon, is_baseline, model
