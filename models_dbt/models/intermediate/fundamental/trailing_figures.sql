-- Of the periods that end last, the longest is the year to date. An amendment of an older period keeps it in place.
with newest as (
    select distinct
        cik,
        metric,
        known_at,
        max({ 'month_end': month_end, 'quarters': quarters }) over so_far as period
    from {{ ref('filed_figures') }}
    window so_far as (partition by cik, metric order by known_at)
),

-- Each part in the last version that had been filed by then.
parts as (
    select
        newest.cik,
        newest.metric,
        newest.known_at,
        newest.period.month_end as period_end,
        {% for years in range(3) -%}
            arg_max(filed.value, (filed.known_at, filed.month_end)) filter (
                filed.quarters = newest.period.quarters
                and {{ lies_months_before('filed.month_end', 12 * years, 'newest.period.month_end') }}
            ) as to_date_{{ years }},
            arg_max(filed.value, (filed.known_at, filed.month_end)) filter (
                filed.quarters = 4 and {{ lies_months_before(
                    'filed.month_end', 12 * years ~ ' + 3 * newest.period.quarters', 'newest.period.month_end'
                ) }}
            ) as year_{{ years }},
        {% endfor -%}
        newest.period.quarters as quarters_to_date
    from newest
    inner join {{ ref('filed_figures') }} as filed
        on newest.cik = filed.cik and newest.metric = filed.metric and newest.known_at >= filed.known_at
    where filed.month_end > newest.period.month_end - 800
    group by all
),

-- Twelve months are the last fiscal year, plus this year to date, less the same part of the year before.
summed as (
    select
        cik,
        metric,
        known_at,
        period_end,
        if(quarters_to_date in (0, 4), to_date_0, year_0 + to_date_0 - to_date_1) as value,
        if(quarters_to_date in (0, 4), to_date_1, year_1 + to_date_1 - to_date_2) as year_before
    from parts
)

select * from summed
where value is not null
