{# Aggregate: a column of metrics.significance on the row of one question. #}
{% macro answer(question, column) -%}
    any_value({{ column }}) filter (where question = '{{ question }}')
{%- endmacro %}

{# The smallest true effect that a row of metrics.significance finds 80% of the time, at Holm's strictest level.
   A hit rate has a standard error of at most 0.5 / sqrt(n), and Clark and West's statistic is about sqrt(n R2). #}
{% macro detectable_effect() -%}
    {%- set z = '(' ~ normal_critical('0.05 / greatest(family_size, 1)') ~ ' + 0.8416212335729143)' -%}
    pow(
        {{ z }} * case question
            when 'direction' then 0.5 / sqrt(n_tested)
            when 'magnitude' then 1 / sqrt(n_tested)
            else alpha_se
        end,
        if(question = 'magnitude', 2, 1)
    )
{%- endmacro %}

{# The questions whose verdict is `verdict`, in words: "direction and money". Empty if there is none. #}
{% macro questions_with(verdict) -%}
    replace(concat_ws(
        ' and ',
        if(direction = '{{ verdict }}', 'direction', null),
        if(magnitude = '{{ verdict }}', 'magnitude', null),
        if(money = '{{ verdict }}', 'money', null)
    ), 'direction and magnitude and', 'direction, magnitude and')
{%- endmacro %}

{# A row of metrics.verdicts in plain words. #}
{% macro verdict_sentence() -%}
    {%- set span -%}
        format('{:,} {}{}', n_tested, if(horizon = 1, 'day', horizon || '-day period'), if(n_tested = 1, '', 's'))
    {%- endset -%}
    concat_ws(
        ', ',
        ticker || if(simulated, ' (simulated)', ''),
        model,
        if(horizon > 1, horizon || ' days ahead', null),
        if(seed != first_seed, 'seed ' || seed, null),
        if(fold_offset > 0, 'folds moved by ' || fold_offset, null)
    ) || ': ' || concat_ws(
        ' ',
        case
            when is_baseline then 'a baseline, which gets no verdict.'
            when direction is null and leaky then 'no verdict, because this run saw the future.'
            when direction is null then 'no verdict, because the target was the price itself.'
            when n_tested < 30 then format('no evidence of skill in {}. A test needs at least 30.', {{ span }})
            when weakest_p is null then format(
                'no evidence of skill in {}. An edge under {:.1f} points could have been missed.',
                {{ span }},
                100 * detectable_edge
            )
            else format('evidence of skill in {} over {}.', {{ questions_with('skill') }}, {{ span }})
        end,
        if(
            weakest_p * trials_so_far > 0.05,
            format('Not all of it survives the {:,} configurations tried on this ticker.', trials_so_far),
            null
        ),
        'It is significantly worse than its benchmark in ' || nullif({{ questions_with('worse') }}, '') || '.',
        if(too_good_to_be_true, 'The score is too good to be true: look for a leak.', null)
    )
{%- endmacro %}
