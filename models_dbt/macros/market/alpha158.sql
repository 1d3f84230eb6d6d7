{# Qlib's Alpha158 (Yang et al. 2020): each name with its SQL and its description. #}

{% macro alpha158_of_the_day() -%}
    {%- set shapes = {
        'kmid': ['close - open', 'The close less the open'],
        'kup': ['high - greatest(open, close)', 'The upper shadow of the candle'],
        'klow': ['least(open, close) - low', 'The lower shadow of the candle'],
        'ksft': ['2 * close - high - low', 'Twice the close less the high and the low'],
    } -%}
    {%- set found = {'klen': ['(high - low) / open', 'The range of the day, over the open']} -%}
    {%- for name, (sql, words) in shapes.items() -%}
        {%- do found.update({
            name: ['(' ~ sql ~ ') / open', words ~ ', over the open'],
            name ~ '2': ['(' ~ sql ~ ') / (high - low + 1e-12 * close)', words ~ ', over the range of the day'],
        }) -%}
    {%- endfor -%}
    {%- for name in ['open', 'high', 'low'] -%}
        {%- do found.update({name ~ '0': [name ~ ' / close', 'The ' ~ name ~ ' over the close']}) -%}
    {%- endfor -%}
    {%- do found.update({'vwap0': ['(high + low + close) / 3 / close', 'The mean of high, low and close, over the close']}) -%}
    {{ return(found) }}
{%- endmacro %}

{# In the SQL, @ stands for the window's length. The model gives the columns that it reads. #}
{% macro alpha158_over_days() -%}
    {{ return({
        'roc': ['close_ago@ / close', 'The close @ days ago over the close'],
        'ma': ['mean@ / close', 'The mean close of @ days over the close'],
        'std': ['sd@ / close', 'The standard deviation of @ closes over the close'],
        'beta': ['slope@ / close', 'The slope of a line through @ closes, over the close'],
        'rsqr': [
            'case when moves@ then slope@ * slope@ * n@ * (n@ + 1) / 12 / (sd@ * sd@) end', 'The R2 of a line through @ closes'
        ],
        'resi': ['1 - (mean@ + slope@ * (n@ - 1) / 2) / close', 'How far the close is above a line through @ closes'],
        'max': ['top@ / close', 'The highest price of @ days over the close'],
        'min': ['bottom@ / close', 'The lowest price of @ days over the close'],
        'qtlu': ['fifths@[2] / close', 'The 80th percentile of @ closes over the close'],
        'qtld': ['fifths@[1] / close', 'The 20th percentile of @ closes over the close'],
        'rank': ['(n@ + 1 + margin@) / (2 * n@)', 'The percentile of the close among @ closes'],
        'rsv': [
            '(level - bottom@) / (top@ - bottom@ + 1e-9 * close)', 'Where the close lies in the range of @ days'
        ],
        'imax': ['(top_bar@ - bar_number + n@) / @', 'How late in @ days the highest price came'],
        'imin': ['(bottom_bar@ - bar_number + n@) / @', 'How late in @ days the lowest price came'],
        'imxd': ['(top_bar@ - bottom_bar@) / @', 'How much later than the lowest price of @ days the highest came'],
        'corr': ['case when moves@ then with_volume@ end', 'The correlation of the close with log volume over @ days'],
        'cord': ['case when moves@ then with_volume_change@ end', 'The correlation of returns with changes in volume over @ days'],
        'cntp': ['ups@ / n@', 'The share of @ days that rose'],
        'cntn': ['downs@ / n@', 'The share of @ days that fell'],
        'cntd': ['(ups@ - downs@) / n@', 'The share of @ days that rose less the share that fell'],
        'sump': ['coalesce((1 + net@ / nullif(path@, 0)) / 2, 0)', 'Gains as a share of all moves in @ days'],
        'sumn': ['coalesce((1 - net@ / nullif(path@, 0)) / 2, 0)', 'Losses as a share of all moves in @ days'],
        'sumd': ['coalesce(net@ / nullif(path@, 0), 0)', 'Gains less losses as a share of all moves in @ days'],
        'vma': ['mean_volume@ / volume', 'The mean volume of @ days over the volume'],
        'vstd': ['sd_volume@ / volume', 'The standard deviation of @ volumes over the volume'],
        'wvma': ['sd_flow@ / mean_flow@', 'How much volume times the size of the return varied over @ days'],
        'vsump': ['(1 + volume_net@ / volume_path@) / 2', 'Rises in volume as a share of its changes in @ days'],
        'vsumn': ['(1 - volume_net@ / volume_path@) / 2', 'Falls in volume as a share of its changes in @ days'],
        'vsumd': ['volume_net@ / volume_path@', 'Rises less falls in volume as a share of its changes in @ days'],
    }) }}
{%- endmacro %}

{% macro alpha158() -%}
    {%- set found = alpha158_of_the_day() -%}
    {%- for name, texts in alpha158_over_days().items() -%}
        {%- for days in alpha158_lengths() -%}
            {%- do found.update({name ~ days: texts | map('replace', '@', days) | list}) -%}
        {%- endfor -%}
    {%- endfor -%}
    {{ return(found) }}
{%- endmacro %}

{% macro alpha158_lengths() -%}
    {{ return([5, 10, 20, 30, 60]) }}
{%- endmacro %}

{% macro finite_or_null(names) -%}
    {%- for name in names %}
        case when isfinite({{ name }}) then {{ name }} end as {{ name }}{{ ',' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{% macro alpha158_columns() -%}
    values {% for name, (_, words) in alpha158().items() -%}
        ('"{{ name }}"', '{{ words }}.'){{ ', ' if not loop.last }}
    {%- endfor %}
{%- endmacro %}

{# DuckDB's quantile over a window takes five times as long for 5 rows as for 10, so a short one is a list. #}
{% macro outer_fifths(column, days, series) -%}
    {%- if days < 10 -%}
        list_aggregate([
            {%- for back in range(days) %}
                {{ previous(column, back, series) }}{{ ',' if not loop.last }}
            {%- endfor %}
        ], 'quantile_cont', [0.2, 0.8])
    {%- else -%}
        quantile_cont({{ column }}, [0.2, 0.8]) over {{ last_rows(days, series) }}
    {%- endif -%}
{%- endmacro %}

{#
    The highest (`sign` 1) or lowest (-1) `column` and the first bar that had it, at a seventh of the cost of arg_max.
    A single-precision number leaves the last 29 bits of a double free, and the bar's number rides in them.
#}
{% macro extreme(column, sign, frame, name, days) -%}
    {%- set marked = name ~ '_marked' ~ days -%}
    {{ 'max' if sign > 0 else 'min' }}({{ column }}::float * (1 - {{ sign }} * bar_number / pow(2, 44))) over {{ frame }} as {{ marked }},
    {{ marked }}::float::double as {{ name }}{{ days }},
    ({{ sign }} * (1 - {{ marked }} / {{ name }}{{ days }}) * pow(2, 44))::integer as {{ name }}_bar{{ days }}
{%- endmacro %}
