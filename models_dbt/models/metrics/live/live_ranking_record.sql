-- A change of settings does not start the record afresh, or a bad record could be shed.
with live as (
    select
        model,
        rebalance,
        simulated,
        count(*) as n_lists,
        count(*) filter (where status = 'scored') as n_scored,
        count(*) filter (where status = 'waiting') as n_waiting,
        count(*) filter (where status = 'late') as n_late,
        avg(rank_ic) as rank_ic,
        stddev_samp(rank_ic) / sqrt(count(rank_ic)) as rank_ic_se,
        min(decision_date) as first_date,
        max(decision_date) as last_date,
        count(distinct configuration) as n_configurations,
        arg_max(run_id, decision_date) as backtest_run_id
    from {{ ref('live_rankings') }}
    group by all
),

back_tests as (
    select
        run_id as backtest_run_id,
        model,
        avg(rank_ic) as backtest_rank_ic
    from {{ source('results', 'ranking_correlations') }}
    where split = 'all'
    group by all
)

select * from live
left join back_tests using (backtest_run_id, model)
order by model, rebalance, simulated
