select
    run_id,
    year,
    member_days,
    priced_days,
    priced_days / nullif(member_days, 0) as share_priced
from {{ source('results', 'ranking_member_days') }}
order by run_id, year
