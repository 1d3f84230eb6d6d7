{%- set days -%}
    select run_id, ticker, model, date, {{ share('called_up = (y_true > 0)') }} as accuracy
    from {{ source('results', 'minute_predictions') }}
    semi join (from {{ source('results', 'models') }} where not is_baseline) using (run_id, model)
    where y_true != 0
    group by all
{%- endset -%}

with pairs as (
    select
        a.run_id,
        b.run_id as other_run_id,
        model,
        1 as horizon,
        'accuracy' as measure,
        true as higher_is_better,
        1 as overlap,
        date as period,
        avg(a.accuracy) as first_score,
        avg(b.accuracy) as second_score
    from ({{ days }}) as a
    inner join ({{ days }}) as b using (ticker, model, date)
    group by all
),

changes as (
    {{ run_changes('pairs', 10) }}
)

select * from changes
