-- Does the best variant survive the search?
select
    format(
        'The best of {:,} variants is {}. Its rank IC {} the search: SPA p-value {:.3f}; deflated Sharpe ratio {:.2f}; '
        || 'probability of back-test overfitting {:.2f}.',
        variants,
        model,
        if(ranking in ('skill', 'biased'), 'survives', 'does not survive'),
        spa_p,
        deflated_sharpe,
        overfitting
    )
from metrics.ranking_search
inner join metrics.ranking_verdicts using (run_id, model)
where run_id = $run and ranking is not null
