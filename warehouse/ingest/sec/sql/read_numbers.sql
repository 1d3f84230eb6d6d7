-- Company totals under standard tags. The old layout has coreg and no segments.
-- Most lines belong to 10-Qs, of which only a few metrics are needed; the rest is dropped before it is parsed.
create or replace temp table numbers as
select
    adsh as accession,
    tag,
    uom as unit,
    try_strptime(ddate, '%Y%m%d')::date as period_end,
    try_cast(qtrs as smallint) as quarters,
    try_cast(value as double) as value
from
    read_csv(
        $path, columns = $columns, header = true, auto_detect = false, delim = '\t', quote = '', escape = '',
        store_rejects = true
    )
inner join wanted_tags using (tag)
where
    columns('^(segments|coreg)$') is null
    and version <> adsh
    and value is not null
    and (is_interim or (adsh in (select accession from submissions where form like '10-Q%')) is not true);
