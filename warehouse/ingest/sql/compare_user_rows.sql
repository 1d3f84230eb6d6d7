create or replace temp table compared as
with stored as (
    select *
    from raw.user_rows
    where name = $name and not ($replaces and known_at != stated_at)
    qualify known_at = max(known_at) over (partition by entity, date, stated_at)
),

fates as (
    select
        delivered.*,
        stored.known_at as stored_at,
        case
            when (stored.numbers, stored.texts) = (delivered.numbers, delivered.texts) then 'same'
            when $replaces then 'new'
            when stored.known_at is not null then 'changed'
            -- A later snapshot may repeat a value. Within the stored span, a repeat moves a row in time.
            when delivered.stated_at <= (select max(latest.stated_at) from stored as latest) and exists (
                select 1
                from stored as twin
                where
                    twin.entity = delivered.entity and twin.date = delivered.date
                    and twin.numbers = delivered.numbers and twin.texts = delivered.texts
            ) then 'redated'
            else 'new'
        end as fate
    from delivered
    left join stored using (entity, date, stated_at)
)

-- Nobody had a changed value at the time that its file states.
select
    * exclude (stored_at),
    if(fate = 'changed', greatest($loaded_at, stored_at + interval 1 second), stated_at) as known_at
from fates
