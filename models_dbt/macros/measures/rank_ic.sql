{# Aggregates: the mean of the column rank_ic over dates, with its t statistic and its standard error. #}
{% macro rank_ic_columns() -%}
    count(*) as n_dates,
    avg(n_stocks) as n_stocks,
    avg(rank_ic) as rank_ic,
    {{ mean_t('rank_ic') }} as rank_ic_t,
    stddev_samp(rank_ic) / sqrt(count(*)) as rank_ic_se
{%- endmacro %}
