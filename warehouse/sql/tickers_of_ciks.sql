-- The universe says which company had a symbol when. The SEC's profiles fill in only the symbols that it leaves out.
with listed as (
    select
        ticker,
        cik,
        max(coalesce(end_date, 'infinity')) as last_day
    from raw.universe
    where cik is not null
    group by all
),

profiled as (
    select
        upper(ticker) as ticker,
        max(cik) as cik,
        'infinity'::date as last_day
    from raw.sec_companies
    where upper(ticker) not in (select listed.ticker from listed)
    group by all
),

held as (
    select * from listed
    union all
    select * from profiled
)

-- A symbol passes to its next company when the one before leaves.
select
    ticker,
    cik,
    lag(last_day, 1, '-infinity') over holders as valid_after,
    case when lead(cik) over holders is null then 'infinity' else last_day end as valid_to
from held
window holders as (partition by ticker order by last_day, cik)
