select
    bars.ticker,
    bars.date as feature_date,
    -- Of two spells that overlap, the one that began later describes the stock.
    arg_max(bars.sector, coalesce(bars.start_date, '-infinity')) as sector,
    arg_max(bars.cik, coalesce(bars.start_date, '-infinity')) as cik,
    min(bars.as_of) as as_of,
    min(bars.known_at) as known_at
from {{ ref('candidate_bars') }} as bars
inner join {{ ref('decision_dates') }} as decisions
    on bars.date = decisions.feature_date and bars.on_calendar = decisions.on_calendar
where decisions.stocks >= 20
group by all
