-- The edge is that over the strongest baseline, and it must be significant against each.
with strongest as (
    select
        * rename (baseline as rival),
        min(coalesce(main_statistic, 0)) over series as baseline_statistic
    from {{ ref('volatility_pairs') }}
    window series as (partition by {{ series_key() }})
    qualify row_number() over (series order by effect, baseline) = 1
),

answers as (
    select
        *,
        case when is_standard then 'beats_mean' else 'beats_baselines' end as question,
        case when rival = 'historical_mean' then 'the historical mean' else upper(rival) end as baseline,
        case when not is_standard then spread / n end as se,
        1 as power,
        -- Over a longer horizon less of the loss is noise, so more of it can be avoided.
        question = 'beats_baselines' and main_statistic > 3
        and share_avoided > least(0.2 * sqrt(horizon), 0.5) as is_doubtful,
        is_doubtful and share_avoided > least(0.5 * sqrt(horizon), 0.8) as is_impossible,
        {%- for unused in ['first_price_statistic', 'cost_bps', 'break_even_bps'] %}
            null::double as {{ unused }},
        {%- endfor %}
        null::varchar as entry,
        case when horizon = 1 then 'day' else horizon || '-day period' end as period,
        30 as fewest_periods
    from strongest
),

judged as (
    {{ judge('answers', series_key(), ref('trial_counts')) }}
)

select * from judged
