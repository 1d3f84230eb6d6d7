-- What clustering by stock adds to the variance of the sum of the rank ICs, and of their gains over composite's
-- (Thompson, 2011): each stock's parts in them, multiplied across different dates.
insert into results.ranking_stock_variances by name
with gains as (
    select
        stock,
        coalesce(own.part, 0) - coalesce(composite.part, 0) as part
    from judged_parts as own
    full join judged_composite as composite using (period, stock)
    where
        $has_composite and period in (select judged_parts.period from judged_parts)
        and period in (select judged_composite.period from judged_composite)
),

stocks as (
    select
        false as is_gain,
        pow(sum(part), 2) - sum(part * part) as across_dates
    from judged_parts
    group by stock
    union all
    select
        true as is_gain,
        pow(sum(part), 2) - sum(part * part) as across_dates
    from gains
    group by stock
)

select
    $run_id as run_id,
    $model::varchar as model,
    greatest(sum(across_dates) filter (where not is_gain), 0) as variance,
    greatest(sum(across_dates) filter (where is_gain), 0) as gain_variance
from stocks
