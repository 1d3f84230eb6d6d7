-- What higher costs would do
-- Large US stocks cost a few basis points a round trip; small ones, and markets with a stamp duty, cost tens.
select model, bps, periods_a_year * avg(active_gross_return - active_traded * bps / 2e4) as net_return
from metrics.ranking_equity
inner join metrics.ranking_runs using (run_id)
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
cross join unnest([0, 5, 10, 20, 50]) as costs (bps)
where run_id = $run and portfolio = 'long_short' and place <= 30
group by place, model, bps, periods_a_year
order by place, bps
