select
    models.model as subject,
    firms.cik,
    firms.cohort,
    make_date(firms.cohort, 1, 1) as date,
    count(score) <> 1 or not bool_and(score between 0 and 1 and probability between 0 and 1) as failed
from results.revenue_firms as firms
inner join results.models as models using (run_id)
left join results.revenue_scores using (run_id, model, cohort, cik)
where run_id = $run_id
group by all
