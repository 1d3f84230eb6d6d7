-- Two made-up ranking runs of 40 stocks over four years, whose model knows part of each outcome, and a market factor.
insert into results.runs by name
select
    runs.* replace (
        names.run_id as run_id, 'ranking' as study, false as survivor_biased,
        '{"rebalance": "monthly", "lag": 1, "neutral": "none", "cost_bps": 10, "top_k": 5, "buffer": 0.5}' as settings
    )
from results.runs, unnest(['ranking', 'second_ranking']) as names (run_id)
where runs.run_id = 'one';

create temp view ranking_ids as select run_id from results.runs where study = 'ranking';
create temp view months as
select month, last_day(date '2020-01-01' + to_months(month::integer)) as decision_date, (noise(month, 0, 0) - 0.45) / 8 as market
from range(49) as numbers (month);

insert into results.models select run_id, model, false, model from ranking_ids, unnest(['composite', 'ridge']) as names (model);
insert into results.ranking_outcomes by name
select
    run_id, decision_date, coalesce(['<b>x</b>'][stock], 'S' || stock) as ticker, true as is_ranked,
    ['Energy', 'Consumer Discretionary'][stock % 2 + 1] as sector, 1e6 * stock as dollar_volume,
    decision_date + 1 as entry_date, last_day(decision_date + 1) + 1 as exit_date, false as vanished,
    if(month < 48, market + (noise(stock, month, 1) - 0.5) / 5, null) as outcome
from ranking_ids, months, range(1, 41) as stocks (stock);
insert into results.ranking_scores by name
select
    run_id, model, decision_date, ticker,
    noise(ticker, decision_date, model || run_id) + if(model = 'ridge', 0.5, 0) * coalesce(outcome, 0) as score
from results.ranking_outcomes inner join results.models using (run_id);
insert into results.ranking_folds
select run_id, 0, '2015-01-31', '2019-11-30', '2020-01-01', '2020-01-31', '2024-01-31', 2360 from ranking_ids;
insert into results.ranking_reasons
select distinct run_id, model, ticker, 'momentum_12_1', 0.3, 0.9, 0.2 from results.ranking_scores;
insert into results.ranking_feature_coverage
select run_id, 'momentum_12_1', 2020, leaves, 100, 90 - 30 * leaves::integer from ranking_ids, unnest([true, false]) as kinds (leaves);
insert into raw.factor_returns by name
select
    last_day(decision_date + 1) as date, 'monthly' as frequency, factor, date::timestamptz as known_at, 'made' as load_id,
    if(factor = 'market', market, noise(month, factor, 0) / 100) as value
from months, unnest(['market', 'size', 'value', 'profitability', 'investment', 'momentum', 'risk_free']) as names (factor);
insert into results.live_rankings
values ('ranking', 'ridge', 'monthly', '2024-01-31', '2024-02-01', '2024-03-01', '2024-01-31', '2024-02-01', 'S2', 1, '', true);
