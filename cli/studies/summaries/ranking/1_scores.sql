select
    model,
    rank_ic,
    format('{:.1f}', rank_ic_t) as t,
    format('{:+.1f}%', 100 * net_return) as net_a_year,
    ranking,
    money,
    beyond_factors
from metrics.ranking_summary
inner join metrics.ranking_verdicts using (run_id, model)
where run_id = $run_id
order by place
