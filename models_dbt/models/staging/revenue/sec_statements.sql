{{ config(materialized='view', post_hook="{{ describe_columns(metric_and_tag_columns()) }}") }}

select * from ({{ read_metrics(metric_names(), 'quarters <> 1') }}) as periods
