{# The only place where verdicts are put into words. Everything here reads the columns that `judge` gives. #}

{# Aggregate: "a, b and c", from the questions of the rows that meet `condition`. NULL if there is none. #}
{% macro questions_where(condition) -%}
    {{ in_a_row("list_sort(list_distinct(list(" ~ question_name() ~ ") filter (where " ~ condition ~ ")))") }}
{%- endmacro %}

{% macro in_a_row(names) -%}
    list_transform([{{ names }}], lambda _names: case len(_names)
        when 0 then null when 1 then _names[1]
        else array_to_string(_names[:-2], ', ') || ' and ' || _names[-1]
    end)[1]
{%- endmacro %}

{% macro question_name() -%}
    case question
        when 'beats_reversal' then 'beating reversal'
        when 'beats_composite' then 'beating composite'
        when 'beyond_factors' then 'alpha'
        when 'beats_mean' then 'beating the historical mean'
        when 'beats_baselines' then 'beating EWMA, GARCH and HAR'
        else question
    end
{%- endmacro %}

{% macro counted(n, noun) -%}
    format('{:,} {}{}', {{ n }}, {{ noun }}, case when {{ n }} = 1 then '' else 's' end)
{%- endmacro %}

{% macro capitalised(text) -%}
    list_transform([{{ text }}], lambda _text: upper(_text[1]) || _text[2:])[1]
{%- endmacro %}

{% macro subject(name) -%}
    {{ name }} || case when simulated then ' (simulated)' else '' end
{%- endmacro %}

{% macro days_ahead() -%}
    case when horizon > 1 then horizon || ' days ahead' end
{%- endmacro %}

{# The size of one row's edge. #}
{% macro size_of_edge() -%}
    case question
        when 'magnitude' then format('R2 {:.2f}% against {}', 100 * effect, baseline)
        when 'ranking' then format('AUC {:.3f}, against {:.3f} for {}', score, score - effect, baseline)
        {%- for question in ['beats_mean', 'beats_baselines'] %}
            when '{{ question }}' then format(
                'QLIKE {:.4f} {} that of {}', abs(effect), case when effect > 0 then 'below' else 'above' end, baseline
            )
        {%- endfor %}
        when 'money' then format(
            '{} from {}, at {:.3g} bps a round trip; {}',
            case
                when period = 'test day' then format('{:+.2f} bps a call', effect)
                else format('{:+.1f}% a year over {}', 100 * effect, baseline)
            end,
            entry,
            cost_bps,
            case
                when break_even_bps > 0 then format('it breaks even at {:.1f} bps', break_even_bps)
                else 'it would not break even at 0 bps'
            end
        )
        else format('right on {:.1f}% of moves, against {:.1f}% for {}', 100 * score, 100 * (score - effect), baseline)
    end
{%- endmacro %}

{# Why one row's edge is in doubt, or was denied a verdict of skill. NULL if there is nothing to say. #}
{% macro doubt_of_edge() -%}
    nullif(concat_ws(
        ' ',
        case
            when faded and later_share <= 0 then 'It has faded: the later half of the test supplies none of it.'
            when faded then format('It has faded: the later half of the test supplies {:.0f}% of it.', 100 * later_share)
            when denied_by = 'baseline' then format('That is no clear gain on {}.', baseline)
            when denied_by = 'first price' and period = 'test day' then 'It does not hold at both prices.'
            when denied_by = 'first price' then format(
                'It bets against the last move and does not hold from {}, so bid-ask bounce could explain it.', entry
            )
            when denied_by = 'one day' then format('It does not hold without {}.', best_day)
            when denied_by = 'too good' then 'No honest forecast scores so high.'
            when denied_by = 'no test' then 'No test was possible, as the forecasts or the outcomes hardly vary.'
            when denied_by = 'too few periods' then format(
                'A test needs at least {}, and this has {}.', {{ counted('fewest_periods', 'period') }}, n_periods
            )
        end,
        case when verdict = 'skill' and best_year_share > 0.5 then format('{} alone supplies most of it.', best_year) end
    ), '')
{%- endmacro %}

{# How large an edge one row's test could have missed. #}
{% macro missable_edge() -%}
    case question
        when 'direction' then format('An edge under {:.1f} points of hit rate could have been missed.', 100 * detectable)
        when 'beats_baselines' then format('A fall in QLIKE under {:.3f} could have been missed.', detectable)
        when 'ranking' then format('A gain in AUC under {:.3f} could have been missed.', detectable)
    end
{%- endmacro %}

{# What one row adds to its model's finding. NULL if there is nothing to say. #}
{% macro remark() -%}
    case when verdict in ('skill', 'biased') or denied_by in ('baseline', 'first price', 'one day') or (
        question in ('money', 'ranking', 'beyond_factors', 'beats_composite', 'beats_baselines')
        and verdict is not null and statistic is not null and n_periods >= fewest_periods
    ) then concat_ws(
        ' ',
        format('{}: {}.', {{ capitalised(question_name()) }}, edge_in_words),
        case when verdict = 'skill' and p_holm >= 0.001 then format(
            'Its p-value is {:.3f}{}.',
            p_holm,
            case when family_size > 1 then format(', corrected for {:,} trials', family_size) else '' end
        ) end,
        case when verdict = 'skill' and not faded then 'It is still there in the later half.' end,
        doubt_in_words
    ) end
{%- endmacro %}

{# Aggregate: all the questions of one model, in sentences that follow its name and a colon. #}
{% macro finding() -%}
    {%- set span = counted('max(n_periods)', 'any_value(period)') -%}
    concat_ws(
        ' ',
        case
            when bool_or(is_baseline) then 'a baseline, which gets no verdict.'
            when bool_or(leaky) then 'no verdict, because this run saw the future.'
            when count(verdict) = 0 then 'no verdict, because the target was the price itself.'
            when max(n_periods) < any_value(fewest_periods) then format(
                'no evidence of skill in {}. A test needs at least {}.', {{ span }}, any_value(fewest_periods)
            )
            when bool_or(verdict = 'skill') then format(
                'evidence of skill in {} over {}.', {{ questions_where("verdict = 'skill'") }}, {{ span }}
            )
            when bool_or(verdict = 'biased') then format(
                'biased. It passes the test of {} over {}, but the data favours survivors, which can do that alone.',
                {{ questions_where("verdict = 'biased'") }},
                {{ span }}
            )
            else concat_ws(
                ' ',
                format('no evidence of skill in {}.', {{ span }}),
                string_agg(missable_in_words, ' ' order by question)
            )
        end,
        format(
            'No test of {} was possible, as the forecasts or the outcomes hardly vary.',
            {{ questions_where("denied_by = 'no test'") }}
        ),
        string_agg({{ remark() }}, ' ' order by question),
        format('It is significantly worse than its benchmark in {}.', {{ questions_where("verdict = 'worse'") }}),
        case when not bool_and(survives_trials) then format(
            'Not all of it survives the {:,} configurations tried in this workspace{}.',
            any_value(workspace_trials_so_far),
            case when any_value(trials_so_far < workspace_trials_so_far)
                then format(', {:,} of them on this ticker', any_value(trials_so_far)) else '' end
        ) end,
        case when bool_or(too_good_to_be_true) then 'The score is too good to be true: look for a leak.' end
    )
{%- endmacro %}
