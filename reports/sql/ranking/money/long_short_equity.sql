-- Long-short equity
-- The gap between the lines is what trading costs.
select
    model, exit_date, nullif(equity, 0) as net,
    nullif(product(greatest(1 + gross_return, 0)) over (partition by model order by exit_date), 0) as gross
from metrics.ranking_equity
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and portfolio = 'long_short' and place <= 6
qualify exit_date = max(exit_date) over (partition by model, yearweek(exit_date))
order by place, exit_date
