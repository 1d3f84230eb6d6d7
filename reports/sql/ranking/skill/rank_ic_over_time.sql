-- Rank IC over time
-- A steady edge keeps the line above 0. Long spells on both sides are what luck looks like.
with smoothed as (
    select
        model, place, decision_date, avg(rank_ic) over last_year as mean_rank_ic,
        2 * stddev_samp(rank_ic) over last_year / sqrt(count(*) over last_year) as margin,
        row_number() over (partition by model order by decision_date) as dates_so_far
    from metrics.ranking_by_date
    inner join (select model, place from metrics.ranking_summary where run_id = $run) using (model)
    where run_id = $run and place <= 6
    window last_year as (partition by model order by decision_date range interval 360 days preceding)
)

select model, decision_date, mean_rank_ic, mean_rank_ic - margin as lower, mean_rank_ic + margin as upper
from smoothed
qualify
    decision_date >= min(decision_date) over (partition by model) + 180
    and dates_so_far = max(dates_so_far) over (partition by model, yearweek(decision_date))
order by place, decision_date
