-- Company totals under standard tags. The old layout has coreg and no segments.
create or replace temp table numbers as
select
    adsh as accession,
    tag,
    uom as unit,
    try_strptime(ddate, '%Y%m%d')::date as period_end,
    try_cast(qtrs as smallint) as quarters,
    try_cast(value as double) as value
from read_csv(
    $path, columns = $columns, header = true, auto_detect = false, delim = '\t', quote = '', escape = '',
    store_rejects = true
)
where
    columns('^(segments|coreg)$') is null
    and tag in (select wanted_tags.tag from wanted_tags)
    and version <> adsh
    and value is not null;
