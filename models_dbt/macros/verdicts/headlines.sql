{# The first line of a report, from a view of tallies: of a whole run, of each ticker and of each model. It says
   what has skill, then whether that pays, then why to doubt it. #}
{% macro headlines(tallies, has_horizons=false) -%}
    {%- set columns = 'run_id, ticker, model' ~ (', horizon' if has_horizons else '') -%}
    with worded as (
        select
            *,
            {{ question_name() }} || case
                when tickers > 1 then format(' on {:,} of {:,} tickers', tickers_with_skill, tickers)
                when tries > 1 then format(' ({:,} of {:,} trials)', skill, tries)
                else ''
            end as claim,
            case
                when skill > 0 and tries = 1 then 'it pays its costs'
                when skill > 0 then format('{:,} of {:,} {} costs', skill, tries, case when skill = 1 then 'pays its' else 'pay their' end)
                when tries = 1 and worse = 1 then 'it loses money at costs'
                when tries = 1 then 'it does not clearly pay its costs'
                when worse = tries then format('all {:,} lose money at costs', tries)
                else 'none clearly pays its costs'
            end || format(
                ' of {:.3g} bps ({}break-even {:.1f})',
                cost_bps,
                case when coalesce(nullif(skill, 0), tries) > 1 then 'median ' else '' end,
                coalesce(break_even_of_skill, break_even_of_all)
            ) as about_costs
        from {{ tallies }}
    ),

    phrases as (
        select
            {{ columns }},
            max(tickers) as tickers,
            sum(tries) as tries,
            sum(skill) as skill,
            sum(biased) as biased,
            max(too_good) as too_good,
            sum(untested) = sum(tries) as is_untested,
            bool_or(leaky) as leaky,
            bool_or(simulated) as simulated,
            {{ answer('direction', 'rival') }} as rival,
            {{ in_a_row(
                "list(claim order by question not in ('direction', 'ranking'), question)"
                ~ " filter (where skill > 0 and question != 'money')"
            ) }} as claims,
            {{ answer('money', 'about_costs') }} as about_costs,
            {{ answer('beats_baselines', "case when skill = 0 then 'no other model beats EWMA, GARCH and HAR' end") }} as no_gain,
            case
                when sum(lost_to_trials) = sum(skill) then 'none of it survives the earlier trials'
                when sum(faded) = sum(skill) then 'it has faded'
                when sum(faded) > 0 then 'some of it has faded'
            end as doubt,
            bool_or(survivor_biased) as survivor_biased
        from worded
        group by all
    )

    select
        {{ columns }},
        case
            when leaky then 'No verdict: this run saw the future'
            when tries = 0 then 'No verdict'
            when too_good > 0 then 'Too good to be true: look for a leak'
            when skill > 0 then concat_ws(
                '; ', 'Skill in ' || coalesce(claims, 'trading'), about_costs, no_gain, doubt,
                case when survivor_biased and tickers > 1 then 'the list favours survivors' end
            )
            when biased > 0 then 'Biased: what looks like skill may come from a list of survivors'
            when is_untested then 'No test was possible'
            when rival is not null and rival != 'the majority class' then concat_ws('; ', 'No better than ' || rival, about_costs)
            else 'No evidence of skill'
        end || case when simulated then ', on simulated data' else '' end as headline,
        case
            when leaky then 'warn'
            when tries > 0 and too_good > 0 then 'bad'
            when biased > 0 then 'warn'
            when skill > 0 and (doubt is not null or survivor_biased) then 'warn'
            when skill > 0 then 'good'
            else 'plain'
        end as tone,
        concat_ws(', ', ticker, model{{ ', ' ~ days_ahead() if has_horizons }}) as subject
    from phrases
{%- endmacro %}
