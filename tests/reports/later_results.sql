-- Two volatility runs on the outcomes that conftest.py stored. The first tried a feature, and the second went without.
insert into results.runs by name
select runs.* replace (names.run_id as run_id, 'volatility' as study, names.settings as settings)
from results.runs, (
    values ('volatility', '{"target": "volatility", "try_features": ["gap"]}'), ('second_volatility', '{}')
) as names (run_id, settings)
where runs.run_id = 'one';
insert into results.models
select run_id, model, model = 'historical_mean', model
from results.runs, unnest(['historical_mean', 'ewma', 'ridge']) as names (model)
where study = 'volatility';
insert into results.volatility_forecasts by name
select
    run_id, ticker, model, horizon, 0 as seed, 0 as fold_offset, 0 as fold_id, feature_date, target_date,
    target_date < max(target_date) over () as scored, if(scored, y * y, null) as realised,
    if(model = 'historical_mean', 1, 0.8 + 0.4 * noise(model || run_id, ticker, feature_date)) / 5000 as forecast
from results.outcomes inner join results.models using (run_id)
where run_id like '%volatility';

-- Two searches, whose best variant is the one model that conftest.py stored.
update results.runs set study = 'score', settings = '{"shown_as": "search"}' where run_id like '%search';
insert into results.searches select run_id, 'ridge', 30, 1, 29, 0.6, 0.5 from results.runs where study = 'score';
insert into results.variants
with best as (select run_id, avg(gain) as mean, mean / stddev_samp(gain) as ratio from metrics.search_gains group by all)
select run_id, if(place = 0, 'ridge', 'rule ' || place), mean - place / 1e5, ratio - place / 1000
from best, range(30) as places (place);
