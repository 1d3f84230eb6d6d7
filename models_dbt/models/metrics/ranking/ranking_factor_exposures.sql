with coefficients as (
    select
        run_id,
        model,
        portfolio,
        len(days) as n_dates,
        r2,
        unnest(list_prepend('alpha', factors)) as factor,
        unnest(list_prepend(periods_a_year * list_avg(alpha_terms), betas)) as coefficient,
        unnest(list_prepend(periods_a_year * list_stddev_samp(alpha_terms) / sqrt(n_dates), beta_errors)) as se
    from {{ source('results', 'ranking_regressions') }}
    inner join {{ ref('ranking_runs') }} using (run_id)
)

select
    run_id,
    model,
    portfolio,
    factor,
    coefficient,
    se,
    coefficient / nullif(se, 0) as t,
    r2,
    n_dates
from coefficients
