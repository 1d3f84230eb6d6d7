{% set has_revenue_tag %}
    tag in (select unnest(string_split(tag, '+') || [metric]) from {{ ref('sec_tags') }} where metric = 'revenue')
    and quarters in (1, 4)
{% endset %}

with figures as (
    {{ read_metrics(['revenue'], has_revenue_tag) }}
)

select
    filer.cik,
    figures.month_end,
    figures.quarters,
    figures.period_end,
    figures.revenue,
    figures.revenue_tag as tag,
    filer.accession,
    filer.filed,
    filer.filing_number,
    filer.sic
from figures
inner join {{ ref('sec_filers') }} as filer on figures.accession = filer.accession
where figures.revenue is not null and filer.is_us
