{{ config(materialized='view', post_hook="{{ describe_columns(metric_and_tag_columns()) }}") }}

{% set of_a_year %}
    quarters in (0, 4)
    and accession in (select accession from {{ source('raw', 'sec_filings') }} where form in ('10-K', '10-K/A'))
{% endset %}

select * from ({{ read_metrics(metric_names(), of_a_year) }}) as periods
