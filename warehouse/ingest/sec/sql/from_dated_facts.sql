-- dated_facts has a row for each fact with its filing and its exact period, from JSON or from a long table.
create or replace temp table readable_facts as
select
    *,
    -- Where a filing gives its periods' starts, a flow with none is one day's event, such as a purchase.
    coalesce(max(period_end - period_start) over (partition by accession) > if(form like '10-Q%', 0, 125), false)
    and period_start is null
    and tag in (select flows.tag from wanted_tags as flows where not flows.is_instant) as is_event
from dated_facts
where period_end <= filed and isfinite(value);

insert into incoming_filings by name
select
    accession,
    min(cik) as cik,
    min(name) as name,
    min(sic) as sic,
    min(country) as country,
    min(form) as form,
    max(filed) as filed,
    false as simulated
from readable_facts
group by accession;

insert into incoming_facts by name
select
    facts.accession,
    facts.tag,
    coalesce(facts.unit, wanted.unit) as unit,
    facts.period_end,
    facts.value,
    case
        when wanted.is_instant then 0
        -- With no start, the form says what is meant.
        when facts.period_start is null then if(facts.form like '10-Q%', 1, 4)
        when facts.period_end - facts.period_start between 350 and 380 then 4
        -- Some retailers' longest quarter has 17 weeks.
        when facts.period_end - facts.period_start between 75 and 125 then 1
        when facts.period_end - facts.period_start between 160 and 205 then 2
        when facts.period_end - facts.period_start between 245 and 295 then 3
        else -1
    end as quarters
from readable_facts as facts
inner join wanted_tags as wanted on facts.tag = wanted.tag
where quarters >= 0 and not facts.is_event;

select
    (select count(*) from dated_facts) - count(*) as rejected,
    count(*) filter (is_event) as events
from readable_facts;
