with in_time as (
    select * from {{ source('results', 'live_rankings') }}
    where recorded_at < due_at
),

bars as not materialized (
    select * from {{ ref('daily_bars') }}
    semi join in_time using (ticker)
),

delistings as (
    select
        ticker,
        end_date,
        delisting_return
    from {{ source('raw', 'universe') }}
    where delisting_return is not null
),

-- As in the back-test: a stock that could not be bought is left out, and one that vanished is sold at its last close.
-- Both closes are read as they stand now, so a split or a dividend in between moves neither alone.
outcomes as (
    select
        in_time.*,
        sold.date = exit_date as has_exit_bar,
        sold.close / bought.close * (1 + coalesce(delistings.delisting_return, 0)) - 1 as outcome
    from in_time
    inner join {{ source('raw', 'tickers') }} as listings using (ticker)
    inner join bars as bought on in_time.ticker = bought.ticker and in_time.entry_date = bought.date
    asof inner join bars as sold
        on bought.ticker = sold.ticker and bought.series_number = sold.series_number and in_time.exit_date >= sold.date
    left join delistings
        on
            in_time.ticker = delistings.ticker and in_time.exit_date > sold.date
            and delistings.end_date between in_time.decision_date and in_time.exit_date
    where
        bought.volume is distinct from 0
        and not coalesce({{ is_at_price_limit('bought', 'listings.exchange') }}, false)
),

ranked as (
    select
        *,
        {{ mid_rank('score', 'run_id, model') }} as score_rank,
        {{ mid_rank('outcome', 'run_id, model') }} as outcome_rank
    from outcomes
),

-- Until most stocks have their last bar, those that lack it are more likely late than gone.
scored as (
    select
        run_id,
        model,
        count(*) as n_scored,
        corr(score_rank, outcome_rank) as rank_ic
    from ranked
    group by all
    having {{ share('has_exit_bar') }} >= 0.8
),

lists as (
    select
        * exclude (ticker, score),
        count(*) as n_stocks
    from {{ source('results', 'live_rankings') }}
    group by all
)

select
    lists.* exclude (due_at),
    case when recorded_at >= due_at then 'late' when n_scored is null then 'waiting' else 'scored' end as status,
    n_scored,
    case when isfinite(scored.rank_ic) then scored.rank_ic end as rank_ic
from lists
left join scored using (run_id, model)
order by model, rebalance, decision_date
