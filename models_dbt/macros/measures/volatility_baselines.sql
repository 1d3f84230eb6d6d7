{# As BASELINES names them in ml/volatility/recipes.py. #}
{% macro volatility_baselines() -%}
    ('historical_mean', 'ewma', 'garch', 'har')
{%- endmacro %}
