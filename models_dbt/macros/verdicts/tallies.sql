{# The verdicts of a significance view, counted for each question: over a whole run, each ticker and each model. #}
{% macro tallies(significance, has_horizons=false) -%}
    {%- set model = 'model, horizon' if has_horizons else 'model' -%}
    select
        run_id, ticker, {{ model }},
        question,
        count(distinct ticker) as tickers,
        count(verdict) as tries,
        count(p) as tested,
        avg(detectable) as detectable,
        count(*) filter (where verdict = 'skill') as skill,
        count(distinct ticker) filter (where verdict = 'skill') as tickers_with_skill,
        count(*) filter (where verdict = 'worse') as worse,
        count(*) filter (where verdict = 'biased') as biased,
        count(*) filter (where faded) as faded,
        count(*) filter (where not survives_trials) as lost_to_trials,
        count(*) filter (where too_good_to_be_true) as too_good,
        count(*) filter (where denied_by in ('no test', 'too few periods')) as untested,
        max(baseline) filter (where denied_by = 'baseline') as rival,
        median(cost_bps) as cost_bps,
        median(break_even_bps) as break_even_of_all,
        median(break_even_bps) filter (where verdict = 'skill') as break_even_of_skill,
        bool_or(leaky) as leaky,
        bool_or(simulated) as simulated,
        bool_or(survivor_biased) as survivor_biased
    from {{ significance }}
    where not is_baseline
    group by run_id, question, grouping sets ((), (ticker), ({{ model }}))
{%- endmacro %}
