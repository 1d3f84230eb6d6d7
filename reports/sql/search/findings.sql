-- Does the best variant survive the search?
select
    unnest([
        format(
            'The best of {:,} variants is {}, with a Sharpe ratio of {}. {}',
            variants,
            model,
            coalesce(format('{:.2f}', sharpe), 'none'),
            case money
                when 'skill' then 'It survives the search.'
                when 'no evidence' then 'It does not survive the search.'
                when 'worse' then 'Even it loses money.'
                else ''
            end
        ),
        format(
            'SPA p-value {:.3f}; deflated Sharpe ratio {:.2f}; probability of back-test overfitting {:.2f}.',
            spa_p,
            deflated_sharpe,
            overfitting
        )
    ])
from metrics.search_verdicts
where run_id = $run
