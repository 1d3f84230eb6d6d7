-- Turnover
-- The mean of each year, measured against the weights as prices had left them. The first purchase is left out.
select
    model, year(decision_date) as year, avg(turnover) filter (portfolio = 'long_short') as long_short,
    avg(turnover) filter (portfolio = 'top_k') as top_k
from (
    from metrics.ranking_equity where run_id = $run
    qualify decision_date > min(decision_date) over (partition by model)
)
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where place <= 6
group by place, model, year(decision_date)
order by place, year
