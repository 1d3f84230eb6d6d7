-- Put the rows of `arriving` into store.$name, except the blocks that are there already.
create or replace temp view typed as
select
    run_id,
    year(target_date) * 4 + quarter(target_date) as period,
    $typed
from arriving;

create or replace temp table numbered as
with arrived as (
    select
        run_id,
        ticker,
        period,
        sum(hash($columns)) as content
    from typed
    group by all
),

-- Hashed again, in case another program has edited them.
held as (
    select
        block,
        sum(hash($columns)) as content
    from store.$name
    where block in (select block from store.blocks semi join arrived using (content) where relation = '$name')
    group by all
)

select
    arrived.*,
    min(held.block) is null as is_new,
    coalesce(
        min(held.block),
        (select coalesce(max(block), 0) from store.blocks) + row_number() over (order by run_id, ticker, period)
    ) as block
from arrived
left join held using (content)
group by run_id, ticker, period, content;

insert into store.$name by name
select
    typed.* exclude (run_id, period),
    fresh.block
from typed
inner join (from numbered where is_new) as fresh
    on
        typed.run_id = fresh.run_id
        and typed.ticker is not distinct from fresh.ticker
        and typed.period is not distinct from fresh.period
-- What a day's models share then stands together, and is compressed to one value.
order by $ordering;

insert into store.blocks
select
    run_id,
    '$name' as relation,
    block,
    content
from numbered
order by run_id, block;

drop table numbered;
drop view typed
