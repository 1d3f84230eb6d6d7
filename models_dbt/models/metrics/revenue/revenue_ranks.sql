select
    run_id,
    model,
    cohort,
    cik,
    row_number() over (partition by run_id, model, cohort order by score desc, probability desc, cik asc) as rank,
    count(*) over (partition by run_id, model, cohort) as n_ranked,
    score,
    probability,
    outperform
from {{ source('results', 'revenue_scores') }}
inner join {{ source('results', 'revenue_firms') }} using (run_id, cohort, cik)
