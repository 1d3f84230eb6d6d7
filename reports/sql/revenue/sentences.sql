-- Verdicts in words
select
    model || if(is_baseline, ' (a baseline)', '') || ': ' || concat_ws(
        ' ',
        case verdict
            when 'skill' then 'ranks firms better than chance.'
            when 'worse' then 'ranks firms worse than chance.'
            when 'no evidence' then 'no evidence that it ranks firms better than chance.'
        end,
        format('AUC {:.3f}', auc) || coalesce(format(' ({:.3f} to {:.3f})', auc_lower, auc_upper), '') || '.',
        format(
            'Of its top tenth, {:.1f}% outgrew their peers, against {:.1f}% of all firms.',
            100 * top10_precision, 100 * base_rate
        ),
        if(is_baseline, null, format(
            'Its AUC is {:+.3f} over ranking by last year''s growth (p = {:.2g}).', auc_over_growth, auc_over_growth_p
        ))
    )
from metrics.revenue_summary
where run_id = $run and auc is not null
order by is_baseline, model
