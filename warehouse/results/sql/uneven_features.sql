-- Features that stocks which later leave have much less often than those that stay, compared within each year.
select
    feature,
    sum(leavers.n_present) / sum(leavers.n_rows) as of_leavers,
    sum(leavers.n_rows * stayers.n_present / stayers.n_rows) / sum(leavers.n_rows) as of_stayers
from results.ranking_feature_coverage as leavers
inner join results.ranking_feature_coverage as stayers using (run_id, feature, year)
where run_id = $run_id and leavers.leaves and not stayers.leaves
group by feature
having of_stayers - of_leavers > $gap
order by of_leavers - of_stayers, feature
