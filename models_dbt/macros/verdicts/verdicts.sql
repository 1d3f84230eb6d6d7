{# The one rule that turns tests into verdicts. `relation` has a row for each `key` and question, with the columns
   that `evidence` gives and these, which _verdicts.yml describes:

     question, baseline, score, effect, n_periods, period, cost_bps, break_even_bps, entry
     baseline_statistic, first_price_statistic   further tests that must pass; NULL where there is none
     beats_baseline                              whether the effect is above 0, as far as the study can tell
     df, fewest_periods                          the degrees of freedom, and the periods that a test needs
     se, power                                   the standard error of effect ^ (1 / power)
     is_doubtful, is_impossible                  whether the score is too good to be true, and beyond any belief

   `tries` is a relation made by `count_trials`, and `also` names more columns to keep.

   A study that `ranks_stocks` is tested against 0, so its baseline gets a verdict too. And a list of survivors can
   make a ranking's whole edge, so there such a run gets `biased` in place of `skill`.

   If the rows may be the best of a search, `searched` is true, and there are two more columns:

     unstored   the trials of the family that have no row
     search_p   the p-value of a test of the whole search, on the row of its best; else NULL #}
{% macro judge(relation, key, tries, also=[], ranks_stocks=false, searched=false) -%}
    with tests as (
        select
            {{ relation }}.*,
            {{ 'false as ' if ranks_stocks }}is_baseline,
            leaky,
            simulated,
            survivor_biased,
            case
                when {{ 'false' if ranks_stocks else 'is_baseline' }} then 'baseline'
                when leaky then 'leaky'
                when json_extract_string(settings, 'target') = 'price' then 'price target'
                when question = 'magnitude' and json_extract_string(settings, 'kind') != 'return' then 'no return'
            end as unjudged_as,
            -- Every test must pass, so the weakest of them is the test of the claim.
            0 * main_statistic + least(main_statistic, without_best, baseline_statistic, first_price_statistic) as statistic,
            {{ student_t_cdf('-statistic', 'df') }} as p,
            {{ student_t_cdf('greatest(main_statistic, without_worst)', 'df') }} as p_worse,
            {{ student_t_cdf('-main_statistic', 'df') }} as p_main
        from {{ relation }}
        inner join {{ source('results', 'models') }} using (run_id, model)
        inner join {{ source('results', 'runs') }} using (run_id)
    ),

    families as (
        select
            *,
            case when unjudged_as is null then p end as p_judged,
            case when unjudged_as is null then p_worse end as p_worse_judged,
            count(p_judged) over (partition by run_id, question){{ ' + unstored' if searched }} as family_size,
            coalesce(bool_or(is_doubtful or is_impossible) over series, false) as too_good_to_be_true,
            coalesce(bool_or(is_impossible) over series, false) as is_refused
        from tests
        window series as (partition by {{ key }})
    ),

    stepped as ({{ holm('families', 'p_judged', 'run_id, question', 'p_holm') }}),

    -- Bonferroni's bound holds for any search. A test of the search itself allows for variants being alike, and
    -- so says how many unrelated trials they are worth.
    better as (
        select * {% if searched %} replace (0 * p_holm + least(
            1, p_holm + p * unstored, case when search_p is not null then p * greatest(1, search_p / greatest(p_main, 1e-300)) end
        ) as p_holm) {% endif %}
        from stepped
    ),

    corrected as ({{ holm('better', 'p_worse_judged', 'run_id, question', 'p_worse_holm') }}),

    judged as (
        select
            *,
            {{ student_t_critical('0.05 / greatest(family_size, 1)', 'df') }} as bar,
            case
                when unjudged_as is not null then null
                when n_periods < fewest_periods then 'no evidence'
                when p_holm <= 0.05 and beats_baseline and not is_refused
                    then case when {{ 'survivor_biased' if ranks_stocks else 'false' }} then 'biased' else 'skill' end
                when p_worse_holm <= 0.05 and effect < 0 then 'worse'
                else 'no evidence'
            end as verdict
        from corrected
    )

    select
        {{ key }},
        question,
        verdict,
        effect,
        statistic,
        p,
        p_holm,
        p_worse,
        p_worse_holm,
        family_size,
        -- Leaving out the best day raises the bar by what that day was worth.
        case when n_periods >= fewest_periods then
            pow(se * (bar + 0.8416212335729143 + (main_statistic - least(main_statistic, without_best))), power)
        end as detectable,
        too_good_to_be_true,
        case
            when verdict is null or verdict != 'no evidence' then null
            when n_periods < fewest_periods then 'too few periods'
            when is_refused then 'too good'
            when statistic is null then 'no test'
            when least(p_main * family_size, p_holm) > 0.05 then null
            when not beats_baseline or baseline_statistic < least(bar, without_best) then 'baseline'
            when first_price_statistic < least(bar, without_best) then 'first price'
            else 'one day'
        end as denied_by,
        coalesce(verdict = 'skill' and later_share < 0.25, false) as faded,
        case when verdict = 'skill' then {{ among_all_trials('p', 'workspace_trials_so_far') }} <= 0.05 end as survives_trials,
        {{ question_name() }} as question_in_words,
        {{ size_of_ranking_edge() if ranks_stocks else size_of_edge() }} as edge_in_words,
        {{ doubt_of_ranking_edge() if ranks_stocks else doubt_of_edge() }} as doubt_in_words,
        {{ missable_ranking_edge() if ranks_stocks else missable_edge() }} as missable_in_words,
        later_share,
        best_year,
        best_year_share,
        best_day,
        main_statistic,
        without_best,
        baseline_statistic,
        first_price_statistic,
        score,
        baseline,
        cost_bps,
        break_even_bps,
        entry,
        n_periods,
        period,
        fewest_periods,
        trials_so_far,
        workspace_trials_so_far,
        unjudged_as,
        is_baseline,
        leaky,
        simulated,
        {{ (also + ['survivor_biased']) | join(', ') }}
    from judged
    left join {{ tries }} using (run_id, ticker)
{%- endmacro %}

{# Aggregate: a column of a significance view on the row of one question. #}
{% macro answer(question, column) -%}
    any_value({{ column }}) filter (where question = '{{ question }}')
{%- endmacro %}

{# Aggregates: the verdicts of one model side by side, from a significance view. #}
{% macro verdict_columns(questions) -%}
    {%- for question in questions %}
        {{ answer(question, 'verdict') }} as {{ question }},
    {%- endfor %}
    bool_or(too_good_to_be_true) as too_good_to_be_true,
    bool_or(faded) as faded,
    count(*) filter (where verdict = 'skill') as skills,
    {%- for question in questions %}
        {{ answer(question, 'p_holm') }} as {{ question }}_p_holm,
    {%- endfor %}
    any_value(trials_so_far) as trials_so_far,
    any_value(workspace_trials_so_far) as workspace_trials_so_far
{%- endmacro %}
