{#
    Foldhouse starts dbt on an empty warehouse. A test is then only compiled and bound: the gate runs it once the rows
    are in. By hand, dbt runs it as usual.
#}
{% macro duckdb__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) -%}
    {{ default__get_test_sql(main_sql, fail_calc, warn_if, error_if, limit) }}{{ ' where false' if target.name == 'draft' }}
{%- endmacro %}

{# The whole row, so that the quality report can say which one it is. #}
{% macro duckdb__test_not_null(model, column_name) -%}
    select * from {{ model }}
    where {{ column_name }} is null
{%- endmacro %}
