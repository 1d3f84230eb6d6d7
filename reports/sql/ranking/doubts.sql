-- Reasons for doubt
with leader as (
    from metrics.ranking_summary
    inner join metrics.ranking_verdicts using (run_id, model)
    where run_id = $run and place = 1 and skills > 0
),

liquid as (from metrics.ranking_by_liquidity where liquidity = 'most traded'),

stressed as (from metrics.ranking_delisting_stress where portfolio = 'long_short')

select
    unnest([
        case when liquid.rank_ic < leader.rank_ic / 3 then format(
            '{} works mostly in thinly traded stocks, which cost the most to trade: its rank IC is {:+.4f} in the most '
            || 'traded third.', model, liquid.rank_ic
        ) end,
        case when sector_rank_ic < leader.rank_ic / 3 then format(
            '{} is mostly a bet on sectors: its rank IC within them is {:+.4f}.', model, sector_rank_ic
        ) end,
        case when money = 'skill' and stressed_active_return < active_return / 2 then format(
            'If the {:,} stocks that vanished had lost 30% more, {} would earn {:+.1f}% a year.',
            n_stressed, model, 100 * stressed_active_return
        ) end,
        case
            when money != 'skill' or beyond_factors = 'skill' then null
            when beyond_factors is null
                then 'It may be a known factor under another name. Load this market''s factors to find out.'
            else format('The known factors could explain what {} earns.', model)
        end,
        case when money = 'skill' then 'The short side pays nothing to borrow, and no trade moves the price.' end
    ])
from leader
left join liquid using (run_id, model)
left join stressed using (run_id, model)
union all
select
    format(
        'A rank IC ignores the size of returns: before costs, the top fifth earned no more than the bottom for {}.',
        string_agg(model, ', ' order by place)
    )
from metrics.ranking_summary
inner join metrics.ranking_verdicts using (run_id, model)
where run_id = $run and ranking = 'skill' and spread <= 0
