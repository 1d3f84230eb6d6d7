select
    run_id,
    model,
    portfolio,
    decision_date,
    ticker,
    weight,
    is_new,
    is_stuck,
    sector,
    outcome,
    weight * outcome as contribution
from {{ source('results', 'ranking_holdings') }}
inner join {{ source('results', 'ranking_outcomes') }} using (run_id, decision_date, ticker)
