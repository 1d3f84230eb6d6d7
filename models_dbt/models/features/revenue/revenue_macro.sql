with yearly as (
    select
        cohort,
        decision_date,
        topic,
        is_index,
        revised,
        {% for years in range(3) %}
            -- A daily series may have no value on the very day.
            arg_max(reading, period) filter ((newest - interval {{ years }} year)::date - period between 0 and 6)
                as reading_{{ years }},
        {% endfor %}
        stddev_samp(step) filter (period > newest - interval 1 year) as volatility,
        {{ share('reading < 0') }} filter (period > newest - interval 1 year) as below_zero
    from {{ ref('macro_readings') }}
    group by all
),

described as (
    select
        *,
        if(is_index, reading_0 - reading_1, reading_0) as level,
        level - if(is_index, reading_1 - reading_2, reading_1) as change
    from yearly
),

-- Two more beside the three of each series: how long the yield curve was inverted, and the real policy rate.
named as (
    select
        *,
        [topic || '_level', topic || '_change', topic || '_volatility', 'inverted_share', 'real_policy_rate'] as names,
        max(level) filter (topic = 'prices') over (partition by cohort) as inflation,
        bool_or(revised) filter (topic = 'prices') over (partition by cohort) as inflation_revised,
        if(topic = 'term_spread', below_zero, null) as inverted,
        if(topic = 'policy_rate', level - inflation, null) as real_rate
    from described
),

descriptors as (
    select
        cohort,
        decision_date,
        'macro_' || unnest(names) as descriptor,
        unnest([level, change, volatility, inverted, real_rate]) as value,
        unnest([revised, revised, revised, revised, revised or inflation_revised]) as revised
    from named
)

select * from descriptors
where value is not null
