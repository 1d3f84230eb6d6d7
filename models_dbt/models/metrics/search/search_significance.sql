-- The best variant's gain, with the same share of the account in each ticker and horizon.
with parts as (
    select
        run_id,
        model,
        case when count(distinct ticker) = 1 then min(ticker) else 'all tickers' end as ticker,
        -- Of several tickers, only the whole has to gain.
        avg(effect) > 0 and (count(*) > 1 or bool_and(denied_by is distinct from 'baseline')) as is_ahead,
        count(statistic) > 0 as is_testable,
        any_value(cost_bps) as cost_bps,
        max(entry) as entry,
        max(n_periods) as n_periods,
        arg_max(period, n_periods) as period,
        max(fewest_periods) as fewest_periods,
        max(trials_so_far) as trials_so_far
    from {{ ref('significance') }}
    semi join {{ source('results', 'searches') }} using (run_id, model)
    where question = 'money'
    group by run_id, model
),

flags as (
    select
        run_id,
        bool_or(too_good_to_be_true) as is_doubtful,
        coalesce(bool_or(denied_by = 'too good'), false) as is_impossible
    from {{ ref('significance') }}
    semi join {{ source('results', 'searches') }} using (run_id, model)
    group by run_id
),

series as (
    select
        run_id,
        list(date order by date) as days,
        list(gain order by date) as gains,
        {{ periods_a_year() }} / count(*) as per_year,
        per_year * sum(gain) as effect,
        1e4 * sum(gain) / nullif(sum(round_trips), 0) as net_bps
    from {{ ref('search_gains') }}
    group by run_id
),

listed as (
    select
        * exclude (gains, trials_so_far),
        case when is_testable then gains end as terms,
        1 as overlap,
        len(days) - 1 as df
    from parts
    inner join flags using (run_id)
    inner join series using (run_id)
),

answers as (
    select
        tested.*,
        'money' as question,
        'holding its mean position' as baseline,
        is_ahead and effect > 0 as beats_baseline,
        spread * per_year as se,
        1 as power,
        cost_bps + net_bps as break_even_bps,
        {%- for unused in ['score', 'baseline_statistic', 'first_price_statistic'] %}
            null::double as {{ unused }},
        {%- endfor %}
        searches.variants - 1 as unstored,
        searches.spa_p as search_p
    from ({{ evidence('listed') }}) as tested
    inner join {{ source('results', 'searches') }} as searches using (run_id, model)
),

tries as (
    select distinct
        run_id,
        parts.ticker,
        parts.trials_so_far,
        counts.workspace_trials_so_far,
        counts.run_trials
    from parts
    inner join {{ ref('trial_counts') }} as counts using (run_id)
),

judged as (
    {{ judge('answers', 'run_id, ticker, model', 'tries', searched=true) }}
)

select * from judged
