-- Does history help?
-- Each row weighs this year and the four before it (in %); one that was picked on the early cohorts counts only if it
-- is also right of the line on the later ones.
select
    array_to_string(list_transform(weights, lambda w: round(100 * w)::integer), ' ')
    || if(is_chosen, ' (picked)', '') as weighting,
    confirm_top10_precision,
    screen_top10_precision,
    max(confirm_top10_precision) filter (is_current_year) over () as this_year_alone
from metrics.revenue_history_weights
where run_id = $run
order by screen_top10_precision desc, model asc
