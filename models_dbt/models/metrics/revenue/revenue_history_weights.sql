with cohorts as (
    select
        *,
        2 * (row_number() over (partition by run_id, model order by cohort) - 1)
        < count(*) over (partition by run_id, model) as screens
    from {{ ref('revenue_counts') }}
    inner join {{ source('results', 'revenue_weightings') }} using (run_id, model)
),

staged as (
    select
        run_id,
        model,
        weights,
        weights[1] = 1 as is_current_year,
        {% for stage, chosen in [('screen', 'screens'), ('confirm', 'not screens')] %}
            sum(top10_hits) filter ({{ chosen }}) / nullif(sum(top10_n) filter ({{ chosen }}), 0)
                as {{ stage }}_top10_precision,
            avg(auc) filter ({{ chosen }}) as {{ stage }}_auc,
        {% endfor %}
        min(cohort) filter (not screens) as first_confirm_cohort
    from cohorts
    group by all
)

select
    *,
    not is_current_year and row_number() over (
        partition by run_id, is_current_year order by screen_top10_precision desc, screen_auc desc, model asc
    ) = 1 as is_chosen,
    confirm_top10_precision - max(confirm_top10_precision) filter (is_current_year) over (partition by run_id)
        as confirm_gain
from staged
order by run_id asc, screen_top10_precision desc, model asc
