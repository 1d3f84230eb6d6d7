select
    models.model as subject,
    ranked.ticker,
    ranked.decision_date as date,
    scores.ticker is null or (scores.score is null and models.model not in $signals) as failed
from results.ranking_outcomes as ranked
inner join results.models on ranked.run_id = models.run_id
left join results.ranking_scores as scores
    on
        ranked.run_id = scores.run_id and models.model = scores.model
        and ranked.decision_date = scores.decision_date and ranked.ticker = scores.ticker
where ranked.run_id = $run_id and ranked.is_ranked
