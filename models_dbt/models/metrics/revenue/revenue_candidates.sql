with worded as (
    select * replace (coalesce(reason, format('{} {:.3g}', feature, value)) as reason)
    from {{ source('results', 'revenue_reasons') }}
),

reasons as (
    select
        run_id,
        cohort,
        cik,
        concat_ws(
            ' ',
            string_agg(reason, '; ' order by effect desc, feature asc) filter (where effect > 0) || '.',
            'Against it: ' || string_agg(reason, '; ' order by effect, feature) filter (where effect < 0) || '.'
        ) as reasons
    from worded
    where effect <> 0
    group by all
)

select
    run_id,
    cohort,
    row_number() over (partition by run_id, cohort order by ranks.rank) as rank,
    cik,
    name,
    ticker,
    sic,
    {{ industry_name('sic') }} as industry,
    decision_date,
    period_end,
    score,
    probability,
    reasons.reasons,
    growth,
    peer_median,
    firms.outperform,
    model,
    cohort = max(cohort) over (partition by run_id) as is_newest,
    leaky,
    simulated
from {{ ref('revenue_ranks') }} as ranks
inner join {{ ref('revenue_leaders') }} using (run_id, model)
inner join {{ source('results', 'revenue_firms') }} as firms using (run_id, cohort, cik)
inner join {{ source('results', 'runs') }} using (run_id)
inner join {{ source('results', 'revenue_folds') }} using (run_id, cohort)
left join reasons using (run_id, cohort, cik)
where is_listed
order by run_id asc, cohort desc, ranks.rank asc
