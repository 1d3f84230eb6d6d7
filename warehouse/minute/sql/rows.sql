-- Every bar of a run that has features, with its target where it has one.
select
    features.*,
    targets.minutes_after_open,
    targets.y,
    targets.y_delayed
from features.minute as features
left join targets.minute as targets using (ticker, starts_at)
where features.ticker in (select unnest($tickers)) and features.date between $start and $end
