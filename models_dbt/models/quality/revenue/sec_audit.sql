{{ config(materialized='view', post_hook="{{ describe_columns(coverage_columns()) }}") }}

with filings as (
    select
        year(filed) as year,
        count(*) as filings,
        count(distinct cik) as filers,
        count(*) filter (form = '10-K' and is_us) as us_10ks,
        bool_or(simulated) as simulated
    from {{ ref('sec_filers') }}
    group by all
),

-- Each filing's own year, as first filed.
own_years as (
    select
        *,
        year(first_filed) as year
    from {{ ref('firm_years') }}
    where known_from = first_filed
    qualify month_end = max(month_end) over (partition by accession)
),

gaps as (
    select
        *,
        assets - liabilities - equity - coalesce(temporary_equity, 0) as gap,
        -- Where the filer shows one equity line only, the minority is in it already.
        least(abs(gap), abs(gap - minority_interest)) <= 0.005 * assets as parts_add_up,
        abs(assets - liabilities_and_equity) <= 0.005 * assets as totals_agree
    from own_years
),

balances as (
    select
        count(*) as firm_years,
        count(totals_agree) as sheets_with_totals,
        {{ share('totals_agree') }} as totals_agree,
        count(parts_add_up) as sheets_with_parts,
        {{ share('parts_add_up') }} as parts_add_up,
        {% for metric in metric_names() -%}
            count({{ metric }}) / count(*) as has_{{ metric }},
        {% endfor -%}
        year
    from gaps
    group by year
)

select * from filings
left join balances using (year)
order by year
