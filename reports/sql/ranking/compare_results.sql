-- Results
-- The change is the mean difference in rank IC on the dates that both runs tested. It may be luck unless its t is beyond
-- 2. It is left blank if the runs rebalance differently.
with changes as (
    select
        model, avg(b.rank_ic - a.rank_ic) as rank_ic_change,
        rank_ic_change / nullif(stddev_samp(b.rank_ic - a.rank_ic), 0) * sqrt(count(*)) as change_t
    from (from metrics.ranking_by_date where run_id = $run) as a
    inner join (from metrics.ranking_by_date where run_id = $other) as b using (model, decision_date)
    where (select count(distinct rebalance) from metrics.ranking_runs where run_id in ($run, $other)) = 1
    group by model
)

select
    model, a.rank_ic as rank_ic_first, b.rank_ic as rank_ic_second, rank_ic_change, change_t,
    a.net_return as net_first, b.net_return as net_second, a.turnover as turnover_first, b.turnover as turnover_second
from (from metrics.ranking_summary where run_id = $run) as a
full join (from metrics.ranking_summary where run_id = $other) as b using (model)
left join changes using (model)
order by model
