select column_name, arg_min(comment, list_position($relations, schema_name || '.' || table_name)) as description
from duckdb_columns()
where database_name = 'warehouse' and comment is not null and schema_name || '.' || table_name in $relations
group by column_name
