-- Alpha
-- What the long-short portfolio earns after costs, and what is left once the known factors have had their share.
select
    model, coefficient as alpha, coefficient - 2 * se as lower, coefficient + 2 * se as upper, net_return
from metrics.ranking_factor_exposures
inner join metrics.ranking_summary using (run_id, model)
where run_id = $run and portfolio = 'long_short' and factor = 'alpha' and place <= 30
order by place
