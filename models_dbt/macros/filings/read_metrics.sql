{# One row per filing and period of the facts that meet `condition`, with each of `metrics` and its <metric>_tag.
   A balance sheet shares the row of the year that ends with it.

   A reading is a tag of the seed, the sum of two, or the metric by its own name. A metric takes the first that the
   filing has. Revenue takes the largest, since filers put side lines under a total's tag, and totals under a side
   line's. A period's facts are gathered into one map first: choosing among them row by row takes gigabytes. #}
{% macro read_metrics(metrics, condition) -%}
    {%- set listed = rows_of('select metric, tag, last_resort from ' ~ ref('sec_tags') ~ ' order by priority, tag') -%}
    {%- set readings = listed | selectattr(0, 'in', metrics) | list -%}
    {%- set tags = (metrics + readings | map(attribute=1) | list) | join('+') -%}
    {%- set tags = tags.split('+') | unique(case_sensitive=true) | list -%}
    {%- set known = "enum('" ~ tags | join("', '") ~ "')" -%}
    with gathered as (
        select
            accession,
            month_end,
            max(quarters) as quarters,
            max(period_end) filter (quarters > 0) as period_end,
            list(enum_code(try_cast(tag as {{ known }}))) as codes,
            list(value) as figures
        from {{ source('raw', 'sec_facts') }}
        where {{ condition }}
        group by accession, month_end, case when quarters = 0 then 4 else quarters end
    ),

    by_tag as (
        select
            * exclude (codes, figures),
            {%- for tag in tags %}
            figures[list_position(codes, {{ loop.index0 }})] as tag_{{ loop.index0 }},
            {%- endfor %}
        from gathered
    )

    select
        accession,
        month_end,
        quarters,
        period_end,
        {%- for metric in metrics %}
        {%- set own = [(metric, metric, false)] + readings | selectattr(0, 'eq', metric) | list %}
        coalesce(
            {{ 'greatest' if metric == 'revenue' else 'coalesce' }}(
                {%- for _, reading, last_resort in own if not last_resort %}{{ sum_of(reading, tags) }}, {% endfor %}null),
            {% for _, reading, last_resort in own if last_resort %}{{ sum_of(reading, tags) }}, {% endfor %}null
        ) as {{ metric }},
        case {{ metric }}
            {%- for _, reading, _ in own %} when {{ sum_of(reading, tags) }} then '{{ reading }}'{% endfor %}
        end as {{ metric }}_tag,
        {%- endfor %}
    from by_tag
{%- endmacro %}

{% macro sum_of(reading, tags) -%}
    {% for tag in reading.split('+') %}tag_{{ tags.index(tag) }}{{ ' + ' if not loop.last }}{% endfor %}
{%- endmacro %}
