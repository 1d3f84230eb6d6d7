with rank_ics as (
    select
        run_id,
        model,
        decision_date,
        rank_ic,
        variance,
        gain_variance,
        max(case when model = 'composite' then rank_ic end) over (partition by run_id, decision_date) as composite_ic
    from {{ source('results', 'ranking_correlations') }}
    inner join {{ source('results', 'ranking_stock_variances') }} using (run_id, model)
    where split = 'all'
),

fitted_runs as (
    select distinct run_id from {{ source('results', 'ranking_folds') }}
)

select
    run_id,
    model,
    'ranking' as question,
    list(decision_date order by decision_date) as days,
    list(rank_ic order by decision_date) as terms,
    avg(rank_ic) as score,
    '0' as baseline,
    1 as n_estimated,
    any_value(variance) as stock_variance
from rank_ics
group by run_id, model
union all by name
select
    run_id,
    model,
    'beats_composite' as question,
    list(decision_date order by decision_date) as days,
    list(rank_ic - composite_ic order by decision_date) as terms,
    avg(rank_ic) as score,
    'composite' as baseline,
    1 as n_estimated,
    any_value(gain_variance) as stock_variance,
    -- Beating a composite that ranks the wrong way round is no skill.
    coalesce(
        sum(rank_ic) / nullif(sqrt(count(*) * var_samp(rank_ic) + any_value(variance)), 0), 0
    ) as baseline_statistic
from rank_ics
inner join fitted_runs using (run_id)
where model != 'composite' and composite_ic is not null
group by run_id, model
union all by name
select
    run_id,
    model,
    'money' as question,
    list(decision_date order by decision_date) as days,
    list(gross_return - traded * cost_bps / 2e4 order by decision_date) as terms,
    '0' as baseline,
    1 as n_estimated,
    2e4 * sum(gross_return) / nullif(sum(traded), 0) as break_even_bps
from {{ source('results', 'ranking_returns') }}
inner join {{ ref('ranking_runs') }} using (run_id)
where portfolio = 'long_short'
group by run_id, model
union all by name
select
    run_id,
    model,
    'beyond_factors' as question,
    days,
    alpha_terms as terms,
    {{ in_a_row('factors') }} as baseline,
    1 + len(factors) as n_estimated
from {{ source('results', 'ranking_regressions') }}
where portfolio = 'long_short'
