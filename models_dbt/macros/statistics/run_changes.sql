{# Whether a score changed between two runs. `pairs` has a row for each period that both runs scored:

     run_id, other_run_id, model, horizon, measure, period   the key
     first_score, second_score                               the score of each run in that period
     higher_is_better, overlap                               overlap: how many periods share an outcome

   The test is Diebold and Mariano's, which with no overlap is the paired t test. `stock_variances` has, for a pair of
   runs and a model, the `variance` that clustering by stock adds to that of the sum of the differences. #}
{% macro run_changes(pairs, fewest_periods, stock_variances=none) -%}
    {#- The order of a sum changes its last digits, and a test would find even that. #}
    {%- set difference = 'round(second_score - first_score, 12)' -%}
    with series as (
        select
            run_id, other_run_id, model, horizon, measure, higher_is_better,
            count(*) as n_periods,
            max(overlap) as overlap,
            avg(first_score) as first_run,
            avg(second_score) as second_run,
            list({{ difference }} order by period) as differences,
            {{ mean_t(difference) }} as plain_t
        from {{ pairs }}
        where run_id != other_run_id and first_score is not null and second_score is not null
        group by all
    ),

    tested as (
        select
            series.*,
            case when n_periods >= {{ fewest_periods }} * overlap then
                {{ diebold_mariano('plain_t', 'differences', 'n_periods', 'overlap') }}
                {%- if stock_variances %} / sqrt(1 + variance / (n_periods * list_var_samp(differences))){% endif %}
            end as statistic,
            {{ student_t_two_sided('statistic', 'n_periods - 1') }} as p
        from series
        {%- if stock_variances %}
            left join {{ stock_variances }} using (run_id, other_run_id, model)
        {%- endif %}
    ),

    corrected as ({{ holm('tested', 'p', 'run_id, other_run_id', 'p_holm') }})

    select
        run_id, other_run_id, model, horizon, measure,
        case
            when list_max(differences) = 0 and list_min(differences) = 0 then 'identical'
            when p is null then 'no test'
            when p_holm > 0.05 then 'no clear change'
            when (statistic > 0) = higher_is_better then 'better'
            else 'worse'
        end as change,
        first_run, second_run, statistic, p, p_holm, n_periods
    from corrected
{%- endmacro %}
