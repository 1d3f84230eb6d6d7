select
    'macro series' as kind,
    count(distinct series) as series,
    max(period) as newest_day
from raw.macro_values
union all
select
    'minute bars',
    (select count(*) from raw.minute_tickers),
    max(starts_at)::date
from raw.minute_bars
union all
select
    'SEC filers',
    count(distinct cik),
    max(filed)
from raw.sec_filings
