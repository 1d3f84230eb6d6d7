{{ config(materialized='view') }}

with filings as (
    select
        accession,
        cik,
        form,
        filed,
        simulated,
        row_number() over so_far as filing_number,
        last_value(name ignore nulls) over so_far as name,
        last_value(sic ignore nulls) over so_far as sic,
        last_value(country ignore nulls) over so_far as country
    from {{ source('raw', 'sec_filings') }}
    window so_far as (partition by cik order by filed, form like '%/A', accession)
)

select
    filings.accession,
    filings.cik,
    filings.form,
    filings.filed,
    filings.filing_number,
    coalesce(filings.name, profiles.name) as name,
    coalesce(filings.sic, profiles.sic) as sic,
    filings.sic is null and profiles.sic is not null as sic_is_undated,
    coalesce(filings.country, profiles.country, 'US') = 'US' as is_us,
    filings.simulated
from filings
left join {{ source('raw', 'sec_companies') }} as profiles on filings.cik = profiles.cik
