{%- set questions = ['direction', 'beats_reversal', 'money'] -%}

with answers as (
    select
        run_id,
        ticker,
        model,
        {%- for question in questions %}
            {{ answer(question, 'verdict') }} as {{ question }},
            {{ answer(question, 'p_holm') }} as {{ question }}_p_holm,
        {%- endfor %}
        {{ answer('direction', 'detectable') }} as detectable_edge,
        max(p) filter (where verdict = 'skill') as weakest_p
    from {{ ref('minute_significance') }}
    group by all
),

economics as (
    select * exclude (n) from {{ ref('minute_economics') }}
),

-- Only tries up to this run count, so that a stored verdict never changes.
tries as (
    select distinct
        run_id,
        ticker,
        count(distinct configuration) over (partition by ticker order by run_id) as trials_so_far
    from {{ source('results', 'minute_tickers') }}
    inner join {{ source('results', 'models') }} using (run_id)
    where not is_baseline
)

select
    run_id,
    ticker,
    model,
    direction,
    beats_reversal,
    money,
    n_days,
    detectable_edge,
    direction_p_holm,
    beats_reversal_p_holm,
    money_p_holm,
    trials_so_far,
    simulated,
    {{ minute_sentence() }} as sentence
from answers
inner join {{ ref('minute_accuracy') }} using (run_id, ticker, model)
inner join economics using (run_id, ticker, model)
inner join tries using (run_id, ticker)
order by run_id, ticker, model
