-- One model's tradable stocks, with the ranks of score and outcome. Ties share the mean of their ranks.
create or replace temp table judged_ranks as
with scored as (
    select
        period,
        stock,
        sector_number,
        liquidity,
        score,
        outcome
    from results.ranking_scores
    inner join judged_dates using (decision_date)
    inner join judged_stocks using (ticker)
    inner join judged_outcomes using (period, stock)
    where
        run_id = $run_id and model = $model and is_tradable and isfinite(score)
        and (outcome is not null or not has_outcomes)
),

-- A date needs two stocks for each fifth, and scores that differ.
rankable as (
    select
        period,
        count(*)::integer as n
    from scored
    group by period
    having n >= 10 and min(score) < max(score)
),

ranked as (
    select
        *,
        rank() over by_score as first_place,
        (n * cume_dist() over by_score)::integer as last_place,
        rank() over by_outcome + (n * cume_dist() over by_outcome)::integer as outcome_places
    from scored
    inner join rankable using (period)
    window
        by_score as (partition by period order by score),
        by_outcome as (partition by period order by outcome)
)

select
    period,
    stock,
    sector_number,
    liquidity,
    score,
    outcome,
    (first_place + last_place - 2) / (2 * n - 2) as score_rank,
    (outcome_places - 2) / (2 * n - 2) as outcome_rank,
    -- However many scores tie, the highest are in the top fifth and the lowest in the bottom one.
    (case
        when last_place = n then 5
        when first_place = 1 then 1
        else ceil(5 * (first_place + last_place - 2) / (2 * n - 2))
    end)::tinyint as fifth
from ranked
