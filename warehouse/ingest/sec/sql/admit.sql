-- The incoming facts that a metric needs, once each. Only a 10-K gives a year: a 10-KT is always shorter.
create or replace temp table admitted_facts as
with filings as (
    select
        accession,
        cik,
        form in ('10-K', '10-K/A') as is_annual,
        timezone('America/New_York', filed + time '23:59:59') as known_at
    from incoming_filings
    where regexp_full_match(form, '10-[KQ]T?(/A)?')
),

period_ends as (
    select
        accession,
        max(period_end) as period_end
    from incoming_facts
    inner join filings using (accession)
    where if(is_annual, quarters = 4, quarters > 0)
    group by all
),

needed as (
    select
        facts.accession,
        filings.cik,
        facts.tag,
        facts.quarters,
        facts.value,
        filings.known_at,
        -- The cover page counts shares some weeks after the period that it belongs to.
        if(facts.tag = 'EntityCommonStockSharesOutstanding', period_ends.period_end, facts.period_end) as ends_on
    from incoming_facts as facts
    inner join wanted_tags as wanted on facts.tag = wanted.tag and facts.unit = wanted.unit
    inner join filings on facts.accession = filings.accession
    left join period_ends on facts.accession = period_ends.accession
    where
        (filings.is_annual and facts.quarters = if(wanted.is_instant, 0, 4))
        or (not filings.is_annual and wanted.is_interim and facts.quarters < 4)
        or (wanted.metric = 'revenue' and facts.quarters = 1)
)

select
    accession,
    cik,
    tag,
    last_day(ends_on - 15) as month_end,
    quarters,
    max(ends_on) as period_end,
    max(value) as value,
    known_at,
    min(value) < max(value) as in_conflict
from needed
where ends_on is not null
group by all;
