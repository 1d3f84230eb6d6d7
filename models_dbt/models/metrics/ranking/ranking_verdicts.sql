with priced as (
    select
        run_id,
        sum(priced_days) / sum(member_days) as share_priced
    from {{ source('results', 'ranking_member_days') }}
    group by run_id
)

select
    run_id,
    model,
    {{ verdict_columns(['ranking', 'money', 'beyond_factors', 'beats_composite']) }},
    {{ answer('ranking', 'n_periods') }} as n_dates,
    {{ answer('ranking', 'detectable') }} as detectable_rank_ic,
    {{ answer('money', 'detectable') }} as detectable_return,
    {{ answer('beyond_factors', 'detectable') }} as detectable_alpha,
    {{ answer('beats_composite', 'effect') }} as gain_over_composite,
    ticker,
    is_baseline,
    leaky,
    simulated,
    survivor_biased,
    {{ subject('model') }} || ': ' || {{ finding() }} || case
        when not bool_or(verdict = 'biased') then ''
        when share_priced is null then ' Membership dates, and prices for the stocks that left, would settle it.'
        when share_priced < 0.9 then ' Prices for the members that have none would settle it.'
        else ' The same data for the stocks that left the universe would settle it.'
    end as sentence
from {{ ref('ranking_significance') }}
left join priced using (run_id)
group by run_id, ticker, model, is_baseline, leaky, simulated, survivor_biased, share_priced
order by run_id, model
