-- Results
-- Each run over all its own dates; the return is that of the long-short portfolio, a year and after costs.
select
    model, a.rank_ic as rank_ic_first, b.rank_ic as rank_ic_second, a.net_return as net_first,
    b.net_return as net_second, a.turnover as turnover_first, b.turnover as turnover_second
from (from metrics.ranking_summary where run_id = $run) as a
full join (from metrics.ranking_summary where run_id = $other) as b using (model)
order by model
