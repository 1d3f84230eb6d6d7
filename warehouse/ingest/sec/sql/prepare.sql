-- What a reader fills, and what land.sql takes from there.
create or replace temp table incoming_filings as
select * exclude (known_at) from raw.sec_filings
where false;

create or replace temp table incoming_facts as
select
    * exclude (cik, month_end, known_at),
    '' as unit
from raw.sec_facts
where false;

-- A tag written A+B is the sum of two. Long tables may name a metric in place of a tag.
create or replace temp table wanted_tags as
with tags as (
    select
        metric,
        unnest(string_split(tag, '+')) as tag
    from read_csv(getvariable('seeds') || '/sec_tags.csv')
    union
    select
        metric,
        metric as tag
    from read_csv(getvariable('seeds') || '/sec_metrics.csv')
)

select
    tags.tag,
    tags.metric,
    metrics.unit,
    metrics.is_interim,
    metrics.statement = 'balance' as is_instant
from tags
inner join read_csv(getvariable('seeds') || '/sec_metrics.csv') as metrics on tags.metric = metrics.metric;
