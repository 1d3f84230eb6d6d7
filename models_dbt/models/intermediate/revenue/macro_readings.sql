{{ config(materialized='ephemeral') }}

with listed (series, topic, is_index, preference) as (
    values
        ('GDPC1', 'output', true, 1), ('GDP', 'output', true, 2), ('CPIAUCSL', 'prices', true, 1),
        ('INDPRO', 'production', true, 1), ('UNRATE', 'unemployment', false, 1), ('FEDFUNDS', 'policy_rate', false, 1),
        ('DGS10', 'long_rate', false, 1), ('T10Y2Y', 'term_spread', false, 1), ('BAA10Y', 'credit_spread', false, 1),
        ('DCOILWTICO', 'oil', false, 1), ('MCOILWTICO', 'oil', false, 2)
),

decisions as (
    select distinct
        cohort,
        decision_date
    from {{ ref('revenue_cohorts') }}
)

-- An index is rebased from time to time, so only its growth within one vintage means anything.
select
    cohort,
    decision_date,
    topic,
    is_index,
    revised,
    period,
    if(is_index, 100 * ln(greatest(value, 1e-9)), value) as reading,
    reading - lag(reading) over (partition by cohort, series order by period) as step,
    max(period) over (partition by cohort, series) as newest
from decisions
inner join {{ ref('macro_vintages') }}
    on decision_date >= known_from and decision_date < coalesce(known_to, 'infinity')
inner join listed using (series)
inner join {{ ref('macro_series') }} using (series, revised)
where period > decision_date - interval 3 year
qualify
    newest >= decision_date - max_age_days
    and preference = min(preference) over (partition by cohort, topic)
