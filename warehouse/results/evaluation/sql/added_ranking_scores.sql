select
    model,
    1 as horizon,
    decision_date as date,
    tried.rank_ic as with_score,
    plain.rank_ic as without_score,
    with_score - without_score as term
from (from results.ranking_correlations where run_id = $run_id and split = 'all') as tried
inner join (from results.ranking_correlations where run_id = $without and split = 'all') as plain
    using (model, decision_date)
where isfinite(term)
