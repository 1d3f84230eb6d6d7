-- What to drop before `theirs` is copied into the draft: from the draft, the user's objects as they were;
-- from `theirs`, Foldhouse's own. Newest first, since an object can only depend on an older one.
with objects (kind, database_name, schema_name, name, oid) as (
    select
        'table',
        database_name,
        schema_name,
        table_name,
        table_oid
    from duckdb_tables()
    union all
    select
        'view',
        database_name,
        schema_name,
        view_name,
        view_oid
    from duckdb_views()
    where not internal
    union all
    select
        replace(function_type, 'table_macro', 'macro table'),
        database_name,
        schema_name,
        function_name,
        function_oid
    from duckdb_functions()
    where not internal
    union all
    select
        'sequence',
        database_name,
        schema_name,
        sequence_name,
        sequence_oid
    from duckdb_sequences()
    union all
    select
        'type',
        database_name,
        schema_name,
        type_name,
        type_oid
    from duckdb_types()
    where not internal
),

models as (
    select relation from meta.models
    union
    select relation from theirs.meta.models
),

judged as (
    select
        *,
        schema_name in ('meta', 'raw', 'staging', 'results', 'quality', 'store')
        or schema_name in (select split_part(models.relation, '.', 1) from models) as in_our_schema,
        schema_name || '.' || name in (select models.relation from models)
        or bool_or(database_name != 'theirs') over (partition by schema_name, name) as is_ours
    from objects
    where database_name in (current_database(), 'theirs')
)

select
    kind,
    database_name,
    schema_name,
    name
from judged
where if(database_name = 'theirs', in_our_schema and (is_ours or not $is_final), not in_our_schema)
order by oid desc
