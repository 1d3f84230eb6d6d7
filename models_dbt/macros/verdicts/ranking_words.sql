{# The words of verdict_words.sql, for the ranking study's questions. #}

{% macro size_of_ranking_edge() -%}
    case question
        when 'ranking' then format('rank IC {:+.4f}', effect)
        when 'beats_composite' then format('rank IC {:+.4f}, against {:+.4f} for composite', score, score - effect)
        when 'beyond_factors' then format('{:+.1f}% a year after costs, beyond {}', 100 * effect, baseline)
        else format(
            'long-short earns {:+.1f}% a year after costs of {:.3g} bps a round trip; {}',
            100 * effect,
            cost_bps,
            case
                when break_even_bps > 0 then format('it breaks even at {:.1f} bps', break_even_bps)
                else 'it would not break even at 0 bps'
            end
        )
    end
{%- endmacro %}

{% macro missable_ranking_edge() -%}
    case question
        when 'ranking' then format('A rank IC under {:.3f} could have been missed.', detectable)
        when 'money' then format('A return under {:.1f}% a year could have been missed.', 100 * detectable)
    end
{%- endmacro %}

{% macro doubt_of_ranking_edge() -%}
    case when denied_by = 'baseline' then 'Its own rank IC is not clearly above 0.' else {{ doubt_of_edge() }} end
{%- endmacro %}
