-- Returns by fifth
-- A ranking that works climbs from the lowest scores, 1, to the highest, 5. If only 1 stands out, the edge needs short
-- sales.
select
    model, fifth, excess_return, excess_return - 2 * excess_return_se as lower,
    excess_return + 2 * excess_return_se as upper
from metrics.ranking_quantiles
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and place <= 6
order by place, fifth
