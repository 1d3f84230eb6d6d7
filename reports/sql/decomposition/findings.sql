-- The model that gains most from the leak
select
    format(
        'Decomposing the whole series leaks later prices into each day. With that leak, {} on {} calls {:.1f}% of days '
        || 'and misses the close by {:.4g} on average; without it, {:.1f}% and {:.4g}. "Tomorrow equals today" misses '
        || 'by {:.4g}.',
        model, ticker, 100 * whole_series_hit_rate, whole_series_mae, 100 * causal_hit_rate, causal_mae, naive_mae
    ) as finding
from metrics.leak_worth
inner join results.models using (run_id, model)
where
    run_id in ($run, $other) and causal_run_id in ($run, $other) and ticker = coalesce($ticker, ticker)
    and not is_baseline
order by error_hidden desc, ticker asc, model asc
limit 1
