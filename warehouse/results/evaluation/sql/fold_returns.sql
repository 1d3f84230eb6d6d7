-- Every horizon-th return of each fold's training and test windows, so that none overlap.
with spaced as (
    select *
    from results.outcomes
    qualify (row_number() over (partition by ticker, horizon order by feature_date) - 1) % horizon = 0
)

select
    run_id,
    ticker,
    horizon,
    fold_offset,
    fold_id,
    list(y) filter (where feature_date between train_start and train_end) as train,
    list(y) filter (where feature_date between test_start and test_end) as test
from results.folds
inner join spaced using (run_id, ticker, horizon)
group by all
having len(train) > 1 and len(test) > 1
