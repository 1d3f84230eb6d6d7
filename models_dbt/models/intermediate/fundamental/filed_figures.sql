{% set metrics = [
    'revenue', 'cost_of_revenue', 'gross_profit', 'net_income', 'operating_cash_flow', 'assets', 'equity'
] %}

with periods as (
    {{ read_metrics(metrics, is_of_a_member()) }}
),

figures as (
    select
        accession,
        month_end,
        quarters,
        revenue,
        coalesce(gross_profit, revenue - cost_of_revenue) as gross_profit,
        net_income,
        operating_cash_flow,
        net_income - operating_cash_flow as accruals,
        assets,
        equity
    from periods
),

listed as (
    select * from figures
    unpivot (value for metric in (revenue, gross_profit, net_income, operating_cash_flow, accruals, assets, equity))
)

select
    filings.cik,
    listed.metric,
    listed.month_end,
    if(listed.metric in ('assets', 'equity'), 0, listed.quarters) as quarters,
    filings.known_at,
    arg_max(listed.value, (filings.form like '%/A', filings.accession)) as value
from listed
inner join {{ source('raw', 'sec_filings') }} as filings using (accession)
group by all
