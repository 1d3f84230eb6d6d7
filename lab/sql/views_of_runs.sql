-- Each relation with rows by run, under its full name and its short one. A study's own view wins the short name.
with relations as (
    select
        schema_name,
        table_name,
        schema_name || '.' || table_name as relation
    from duckdb_columns()
    where schema_name in ('metrics', 'results', 'quality') and column_name = 'run_id'
)

select
    name,
    arg_min(relation, (not starts_with(table_name, $prefix), schema_name)) as relation
from (
    select
        *,
        unnest([relation, table_name, regexp_replace(table_name, '^' || $prefix, '')]) as name
    from relations
) as named
group by name
order by name
