-- Long-short drawdown
-- How far below its peak the portfolio stood, after costs.
select model, max(exit_date) as exit_date, -max(drawdown) as drawdown
from metrics.ranking_equity
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and portfolio = 'long_short' and place <= 6
group by place, model, yearweek(exit_date)
order by place, exit_date
