insert into results.ranking_periods by name
select
    run_id,
    decision_date,
    max(entry_date) as entry_date,
    max(exit_date) filter (where outcome is not null and not vanished) as exit_date,
    count(*) as n_ranked,
    count(*) filter (where obstacle = 'no bar') as n_no_bar,
    count(*) filter (where obstacle = 'halt') as n_halted,
    count(*) filter (where obstacle = 'price limit') as n_at_limit,
    count(*) filter (where vanished) as n_vanished,
    count(delisting_return) filter (where vanished) as n_delisting_returns
from results.ranking_outcomes
where run_id = $run_id and is_ranked
group by all
