-- Long-only equity
-- All three are after costs. The ranking added only what lies between its line and that of all stocks.
select
    model, exit_date, any_value(equity) filter (portfolio = 'top_k') as top_k,
    any_value(equity) filter (portfolio = 'top_fifth') as top_fifth,
    any_value(equity) filter (portfolio = 'all_stocks') as all_stocks
from metrics.ranking_equity
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and place <= 6 and equity > 0
group by place, model, exit_date
qualify exit_date = max(exit_date) over (partition by model, yearweek(exit_date))
order by place, exit_date
