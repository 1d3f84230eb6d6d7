select
    filer.cik,
    figures.month_end,
    figures.quarters,
    figures.period_end,
    figures.value as revenue,
    figures.tag,
    filer.accession,
    filer.filed,
    filer.filing_number,
    filer.sic
from {{ ref('sec_values') }} as figures
inner join {{ ref('sec_filers') }} as filer on figures.accession = filer.accession
where figures.metric = 'revenue' and filer.is_us
