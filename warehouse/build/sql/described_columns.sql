select
    relations.comment as relation_description,
    fields.column_name,
    fields.comment as column_description
from (
    select
        table_oid,
        schema_name,
        table_name,
        comment
    from duckdb_tables()
    union all
    select
        view_oid,
        schema_name,
        view_name,
        comment
    from duckdb_views()
) as relations
inner join duckdb_columns() as fields using (table_oid)
where relations.schema_name = $schema_name and relations.table_name = $table_name
