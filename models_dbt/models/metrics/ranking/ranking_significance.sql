-- The stocks of one date share its news, so a date is one term.
with series as (
    select
        ranking_terms.*,
        'all stocks' as ticker,
        1 as overlap,
        len(terms) as n_periods,
        period,
        lag,
        question in ('money', 'beyond_factors') as is_money,
        case when is_money then periods_a_year else 1 end as scale,
        scale * list_avg(terms) as effect,
        case when is_money then runs.cost_bps end as cost_bps
    from {{ ref('ranking_terms') }} as ranking_terms
    inner join {{ ref('ranking_runs') }} as runs using (run_id)
),

tested as (
    {{ evidence('series') }}
),

-- A score that hardly changes can be lucky in its stocks as well as in its dates.
widened as (
    select
        * exclude (spread, main_statistic, without_best, without_worst),
        sqrt(1 + coalesce(stock_variance, 0) / pow(spread, 2)) as widening,
        spread * widening as spread,
        main_statistic / widening as main_statistic,
        without_best / widening as without_best,
        without_worst / widening as without_worst
    from tested
),

searches as (
    select
        run_id,
        model as best,
        unstored as left_out,
        spa_p
    from {{ source('results', 'searches') }}
),

answers as (
    select
        *,
        effect > 0 as beats_baseline,
        scale * spread / n_periods as se,
        1 as power,
        question = 'ranking' and effect > greatest(0.15, 4 * coalesce(se, 0)) as is_doubtful,
        is_doubtful and effect > 0.3 as is_impossible,
        -- Outcomes begin at a close that could be had. With no lag the run is leaky.
        null::double as first_price_statistic,
        case lag when 1 then 'the next close' else lag || ' closes later' end as entry,
        n_periods - n_estimated as df,
        30 as fewest_periods,
        coalesce(searches.left_out, 0) as unstored,
        -- The search's test knows only luck in the dates, so it rises as the widening raised the variant's own p-value.
        case when question = 'ranking' and model = searches.best then (
            searches.spa_p * {{ student_t_cdf('-main_statistic', 'df') }}
            / greatest({{ student_t_cdf('-main_statistic * widening', 'df') }}, 1e-300)
        ) end as search_p
    from widened
    left join searches using (run_id)
),

tries as (
    {{ count_trials("(
        select *, 'all stocks' as ticker from " ~ source('results', 'models') ~ "
        semi join (from " ~ source('results', 'runs') ~ " where json_exists(settings, 'rebalance')) using (run_id)
    )", 'configuration') }}
),

judged as (
    {{ judge('answers', 'run_id, ticker, model', 'tries', ranks_stocks=true, searched=true) }}
)

select * from judged
