select
    load_id, kind, sum(added)::bigint as added, sum(replaced)::bigint as replaced, count(error) as errors,
    coalesce(list(distinct subject order by subject) filter (error is null and subject is not null), []) as subjects
from meta.loads
group by load_id, kind
