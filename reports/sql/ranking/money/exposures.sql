-- Factor exposures
-- Betas of the long-short portfolio. Near 1 or -1, it is that factor under another name; size is small less large.
select
    model, any_value(coefficient) filter (factor = 'alpha') as alpha, any_value(t) filter (factor = 'alpha') as alpha_t,
    any_value(coefficient) filter (factor = 'market') as market,
    any_value(coefficient) filter (factor = 'size') as size,
    any_value(coefficient) filter (factor = 'value') as value,
    any_value(coefficient) filter (factor = 'profitability') as profitability,
    any_value(coefficient) filter (factor = 'investment') as investment,
    any_value(coefficient) filter (factor = 'momentum') as momentum, r2, n_dates
from metrics.ranking_factor_exposures
inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
where run_id = $run and portfolio = 'long_short'
group by place, model, r2, n_dates
order by place
