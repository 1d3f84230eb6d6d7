{%- set losses -%}
    select * from {{ ref('volatility_losses') }}
    semi join {{ source('results', 'runs') }} using (run_id, seed)
    where fold_offset = 0 and model != 'historical_mean'
{%- endset -%}

with pairs as (
    select
        a.run_id,
        b.run_id as other_run_id,
        model,
        horizon,
        'QLIKE' as measure,
        false as higher_is_better,
        -- Calm and wild spells last, and so does one run's lead, so the test allows for a month of further lags.
        horizon + 21 as overlap,
        target_date as period,
        avg(a.qlike) as first_score,
        avg(b.qlike) as second_score
    from ({{ losses }}) as a
    inner join ({{ losses }}) as b using (ticker, model, horizon, target_date)
    group by all
),

changes as (
    {{ run_changes('pairs', 10) }}
)

select * from changes
