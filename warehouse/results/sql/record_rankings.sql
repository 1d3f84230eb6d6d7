-- Each model's newest list, unless that date has one already. With no calendar nobody can say when it is due.
insert into results.live_rankings by name
with newest as (
    select
        decision_date,
        ticker,
        entry_date,
        exit_date
    from results.ranking_outcomes
    where
        run_id = $run_id and is_ranked and exit_date is not null and decision_date = (
            select max(periods.decision_date) from results.ranking_periods as periods
            where periods.run_id = $run_id
        )
),

closes as (
    select
        max(closes_at) filter (where date = decision_date) as decided_at,
        min(closes_at) filter (where date = entry_date) as due_at
    from newest
    inner join raw.tickers using (ticker)
    inner join raw.sessions using (exchange)
    where on_calendar and date between decision_date and entry_date
),

listed as (
    select
        run_id,
        model,
        settings ->> 'rebalance' as rebalance,
        newest.*,
        $now as recorded_at,
        due_at,
        score,
        -- What follows the space is a hash of the scores, which grow with every date.
        split_part(configuration, ' ', 1) as configuration,
        simulated
    from results.ranking_scores
    inner join newest using (decision_date, ticker)
    inner join results.models using (run_id, model)
    inner join results.runs using (run_id)
    cross join closes
    where
        run_id = $run_id and isfinite(score) and decided_at <= $now and due_at is not null
        and not leaky and (settings ->> 'end') is null
)

select * from listed
anti join results.live_rankings using (model, rebalance, decision_date, simulated)
returning model, recorded_at < due_at as is_in_time, decision_date
