-- Features among stocks that later left, and those that stayed
-- Where the leavers have a feature much less often, having it at all gives away who survives. The widest gaps are
-- shown.
select feature, among_leavers, among_stayers
from metrics.ranking_feature_coverage
where run_id = $run and year is null and among_leavers is not null
order by among_leavers - among_stayers, feature
limit 15
