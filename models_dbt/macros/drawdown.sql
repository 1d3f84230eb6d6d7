{# The largest fall from a peak, as a share of it, of an account that earns the list `returns`. #}
{% macro max_drawdown(returns) -%}
    1 - list_reduce(
        {{ returns }},
        lambda _level, _return: {
            'now': least(1, _level.now * greatest(1 + _return, 0)),
            'lowest': least(_level.lowest, _level.now * greatest(1 + _return, 0))
        },
        {'now': 1e0, 'lowest': 1e0}
    ).lowest
{%- endmacro %}
