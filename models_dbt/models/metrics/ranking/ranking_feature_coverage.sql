select
    run_id,
    feature,
    year,
    sum(n_present) / sum(n_rows) as coverage,
    sum(n_present) filter (where leaves) / sum(n_rows) filter (where leaves) as among_leavers,
    sum(n_present) filter (where not leaves) / sum(n_rows) filter (where not leaves) as among_stayers
from {{ source('results', 'ranking_feature_coverage') }}
group by run_id, feature, rollup (year)
order by run_id, feature, year
