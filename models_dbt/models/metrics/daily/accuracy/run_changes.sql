{#- As a CTE that is read twice, DuckDB would read every run to store it. -#}
{%- set forecasts -%}
    select * from {{ source('results', 'predictions') }}
    inner join (
        select
            run_id, seed, coalesce(json_extract_string(settings, 'kind'), 'return') = 'return' as has_size,
            coalesce(nullif(json_extract_string(settings, 'target'), 'price'), 'return') as outcome
        from {{ source('results', 'runs') }}
    ) using (run_id, seed)
    semi join (from {{ source('results', 'models') }} where not is_baseline) using (run_id, model)
    where scored and fold_offset = 0
{%- endset -%}

-- Tickers move together, so a day is one term, whatever their number.
with days as (
    select
        a.run_id,
        b.run_id as other_run_id,
        model,
        horizon,
        target_date as period,
        {%- for run in ['a', 'b'] %}
            {{ share('(' ~ run ~ '.y_true > 0) = (' ~ run ~ '.y_pred > 0)') }} as hits_{{ run }},
            avg(pow(100 * ({{ run }}.y_true - {{ run }}.y_pred), 2))
            filter (where {{ run }}.has_size) as loss_{{ run }},
        {%- endfor %}
        horizon as overlap
    from ({{ forecasts }}) as a
    inner join ({{ forecasts }}) as b using (ticker, model, horizon, target_date, outcome)
    group by all
),

pairs as (
    select
        *,
        unnest(['hit rate', 'squared error']) as measure,
        unnest([true, false]) as higher_is_better,
        unnest([hits_a, loss_a]) as first_score,
        unnest([hits_b, loss_b]) as second_score
    from days
),

changes as (
    {{ run_changes('pairs', 30) }}
)

select * from changes
