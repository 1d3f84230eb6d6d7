-- Made-up rows for the tables that benchmarks.evaluation.made_up does not fill. `noise` lies between 0 and 1.
create temp macro noise(a, b, c) as hash(a, b, c) % 1000 / 1000;
create temp view fitted as
select distinct run_id, ticker, model, horizon, seed, fold_offset, fold_id
from results.predictions where model not in ('zero', 'random_sign');

insert into results.feature_importances by name
select fitted.*, feature, noise(feature, fold_id, 0) as importance
from fitted, unnest(['rsi_14', '$x^2$ _and a very long name from a file of features']) as features (feature);

insert into results.epochs by name
select fitted.*, epoch, 1 / epoch as train_loss, 0.5 + noise(epoch, fold_id, 0) as validation_loss,
    0.001 as learning_rate
from fitted, range(1, 5) as epochs (epoch) where model = 'ridge';

insert into results.stack_weights by name
select fitted.* replace (stack as model), date '2011-01-01' as train_target_end, input, noise(input, fold_id,
    0) as weight
from fitted, unnest(['stack', 'stack_direction']) as stacks (stack), unnest(['trees', 'bilstm']) as inputs (input)
where model = 'ridge';

insert into results.forecasts by name
select run_id, ticker, model, horizon, seed, feature_date, target_date, close_t, y_pred, y_lower, y_upper
from results.predictions where fold_offset = 0 qualify target_date = max(target_date) over (partition by run_id);

insert into results.illustrative_paths by name
select run_id, ticker, model, step, feature_date + step::integer as date, close_t + step as price
from results.forecasts, range(1, 9) as steps (step) where model = 'ridge' and seed = 0 and run_id = 'one';

-- The decomposition study.
update results.runs set study = 'decomposition' where run_id in ('causal', 'whole');
insert into results.twins values ('whole', 'causal');
create temp view days as
select run_id, ticker, 'ssa_vmd' as decomposer, 0 as fold_id, feature_date as date, close_t as close
from results.outcomes where run_id = 'whole';
insert into results.bands by name select *, close + 1 as denoised, close - 1 as low, 1 as high from days;
insert into results.modes by name select * exclude (close), close / mode as value
from days, range(1, 3) as modes (mode);
insert into results.mode_bands values ('whole', 'A', 'ssa_vmd', 0, 1, 0.01, null, 0.1, 'low');
insert into results.factors values
('whole', 'A', 'ssa_vmd', 0, 'low', 'macd', 0.2, 0.01, 0.3, true, 1),
    ('whole', 'A', 'ssa_vmd', 0, 'low', 'cci', 0, 0.9, 0.1, false, 1);

insert into results.runs by name
select runs.* replace (names.run_id as run_id, names.study as study, names.status as status)
from results.runs, (
    values ('revenue', 'revenue', 'finished'), ('second_revenue', 'revenue', 'finished'),
    ('minute', 'minute', 'finished'), ('second_minute', 'minute', 'finished'), ('stopped', 'daily', 'stopped')
) as names (run_id, study, status)
where runs.run_id = 'one';

insert into quality.checks values ('stopped', 'truncation', 'tomorrow', false, 'stop', 900, 151, '2010-03-16', null);
insert into results.notes by name
select 'stopped' as run_id, 'failure' as kind, 'Your feature `tomorrow` uses future data.' as message;
insert into results.notes by name
select 'many' as run_id, unnest(['held_back', 'no_target', 'no_target']) as kind, unnest(['Z', '../x', '<b>x</b>']) as ticker,
    unnest(['Z is held back.', 'Two days have no target.', 'Nine days have no target.']) as message;

-- The revenue study. The newest cohort has no outcomes.
create temp view cohorts as
select run_id, cohort from results.runs, range(2017, 2024) as years (cohort) where study = 'revenue';
insert into results.models
select run_id, model, model != 'ensemble', model
from results.runs, unnest(['ensemble', 'logistic', 'growth']) as names (model)
where study = 'revenue';
insert into results.revenue_weightings values
('revenue', 'history_0', [1, 0, 0, 0, 0]), ('revenue', 'history_1', [0.5, 0.5, 0, 0, 0]);
insert into results.revenue_folds select *, make_date(cohort, 4, 30), make_date(cohort, 4, 30), 500, 0, 120
from cohorts;
insert into results.revenue_firms by name
select
    *, coalesce(['<b>x</b>', '../x'][cik], 'Firm ' || cik) as name, make_date(cohort - 1, 12, 31) as period_end,
    if(cohort < 2023, cik % 2 = 0 or cik = 1, null) as outperform
from cohorts, range(1, 121) as firms (cik);
insert into results.revenue_scores by name
select *, if(cik < 3, 1, (noise(cik, cohort, model) + 0.3 * (cik % 2 = 0)::integer) / 1.3) as score,
    score as probability
from cohorts, range(1, 121) as firms (cik),
    unnest(['ensemble', 'logistic', 'growth', 'history_0', 'history_1']) as names (model);
insert into results.revenue_drift select *, 0, 0, cohort < 2020, noise(cohort, 0, 0) from cohorts;
insert into results.revenue_macro
select *, noise(cohort, descriptor, 0), descriptor = 'macro_gdp'
from cohorts, unnest(['macro_gdp', 'macro_unemployment_change']) as names (descriptor);

-- The minute study.
create temp view minute_runs as select run_id from results.runs where study = 'minute';
insert into results.models
select run_id, model, model != 'transformer', model
from minute_runs, unnest(['transformer', 'reversal', 'majority']) as names (model);
insert into results.minute_tickers select run_id, unnest(['A', '<b>x</b>']), 1, 1 from minute_runs;
insert into results.minute_folds
select run_id, 0, '2024-01-02', '2024-02-01', '2024-02-29', '2024-03-01', '2024-03-12', 9000, 300, 1440, 0.503, 1
from minute_runs;
insert into results.minute_epochs
select run_id, 'transformer', 0, epoch, 0.7 - epoch / 1000, 0.693, 0.5 + epoch / 500, 0.001 / epoch
from minute_runs, range(1, 9) as epochs (epoch);
insert into results.minute_predictions by name
select
    run_id, ticker, model, 0 as fold_id, date '2024-03-01' + day::integer as date, minute as minutes_after_open,
    date + to_minutes(minute) as starts_at, (noise(ticker, day, minute) - 0.5) / 1000 as y_true, -y_true as y_delayed,
    0.48 + noise(model, day, minute) / 25 as p_up, p_up > 0.5 as called_up
from results.minute_tickers inner join results.models using (run_id), range(12) as days (day),
    range(120) as minutes (minute);
