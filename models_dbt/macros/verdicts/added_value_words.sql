{# The answer to --try, in words. #}

{% macro added_score(value) -%}
    case measure when 'R2' then format('{:.2f}%', 100 * {{ value }}) else format('{:.4f}', {{ value }}) end
{%- endmacro %}

{# One model's row of added_value. #}
{% macro added_value_sentence() -%}
    concat_ws(', ', model, {{ days_ahead() }}) || ': ' || concat_ws(
        ' ',
        case
            when verdict is null then 'no verdict, because this run saw the future.'
            when denied_by = 'no test' then 'it changed no forecast.'
            when verdict = 'biased' then 'a gain, on data that favours survivors.'
            when verdict = 'skill' then 'a gain.'
            when verdict = 'worse' then 'worse with it.'
            else 'no evidence of a gain.'
        end,
        format(
            '{} is {} with it and {} without, over {}{}.',
            {{ capitalised('measure') }}, {{ added_score('with_score') }}, {{ added_score('without_score') }},
            {{ counted('n_periods', 'period') }},
            case
                when verdict is null or p_holm is null or verdict = 'worse' or denied_by is not null or effect <= 0 then ''
                when p_holm < 0.001 then ' (p < 0.001)'
                else format(' (p = {:.3f})', p_holm)
            end
        ),
        case
            when denied_by = 'too few periods' then format('A test needs at least {}.', fewest_periods)
            when denied_by = 'baseline' and measure = 'rank IC' then 'It still ranks no better than chance.'
            when denied_by = 'one day' then format('It does not hold without {}.', best_day)
            when too_good_to_be_true then 'That is too good to be true: check when it was really known.'
            when faded then 'It has faded: the later half of the test supplies under a quarter of it.'
        end,
        case when not survives_trials then format(
            'It does not survive the {:,} trials of --try in this workspace.', workspace_trials_so_far
        ) end
    )
{%- endmacro %}

{# A run's first line. `skill`, `biased` and `worse` name the models with that verdict. #}
{% macro added_value_headline() -%}
    case
        when judged = 0 then 'No verdict: this run saw the future'
        when too_good then format('What {} adds is too good to be true: look for a leak', tried)
        when skill is not null then format(
            'Evidence that {} adds to {}{}', tried, skill,
            case when survives then '' else '; it does not survive the earlier trials' end
        )
        when biased is not null then format('No verdict on {}: it adds to {}, but the data favours survivors', tried, biased)
        when is_untested then format('No test was possible: {} changed no forecast', tried)
        else format('No evidence that {} adds anything', tried) || coalesce('; it harms ' || worse, '')
    end
{%- endmacro %}

{% macro added_value_step() -%}
    case
        when judged = 0 or preset = 'quick' then null
        when too_good then 'Check that each of its values was public at the time that its table or file says.'
        when skill is not null then 'Confirm it on a holdout that no trial has seen. A better forecast need not pay its costs.'
        when biased is not null then null
        when is_untested then 'Check that it has values for the stocks and the years that the models train on.'
        else 'Leave it out. Each further idea that you try is one more trial.'
    end
{%- endmacro %}
