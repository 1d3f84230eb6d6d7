with questions as (
    select
        {{ series_key() }},
        n,
        n_tested,
        n_tested as n_periods,
        unnest(['direction', 'magnitude', 'money']) as question,
        unnest(['the majority class', 'the historical mean', 'holding its mean position']) as baseline,
        unnest([null, cw_stat, null]) as baseline_statistic,
        unnest([1, 2, 1]) as power,
        -- Luck on a few days is not too good to be true.
        unnest([pt_p, cw_p, null]) < 0.001 as is_beyond_luck,
        case when horizon = 1 then 'day' else horizon || '-day period' end as period,
        -- On fewer periods the tests reject too often.
        30 as fewest_periods
    from {{ ref('model_comparison') }}
),

-- A search over several tickers tests their mean, and so says nothing of any one.
searches as (
    select
        run_id,
        model as best,
        unstored as left_out,
        case when series = 1 then spa_p end as spa_p
    from {{ source('results', 'searches') }}
),

answers as (
    select
        *,
        -- A believable edge in direction grows with the square root of the horizon, and one in R2 with the horizon.
        is_beyond_luck and case question
            when 'direction' then score > 0.5 + least(0.06 * sqrt(horizon), 0.3) and effect > 0.02
            else score > least(0.02 * horizon, 0.4)
        end as is_doubtful,
        is_doubtful and case question
            when 'direction' then effect > least(0.2 * sqrt(horizon), 0.35)
            else effect > least(0.25 * sqrt(horizon), 0.7)
        end as is_impossible,
        coalesce(searches.left_out, 0) as unstored,
        case when question = 'money' and model = searches.best then searches.spa_p end as search_p
    from questions
    left join searches using (run_id)
    -- A baseline is not tested.
    left join {{ ref('timing_tests') }} using ({{ series_key() }}, question, n_periods)
),

judged as (
    {{ judge('answers', series_key(), ref('trial_counts'), also=['n', 'n_tested'], searched=true) }}
)

select * from judged
