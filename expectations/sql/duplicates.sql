select
    'raw.daily_bars' as subject,
    kept.ticker,
    kept.date,
    kept.close as kept_close,
    lost.close as other_close,
    kept.volume as kept_volume,
    lost.volume as other_volume,
    lost.date is not null as failed
from raw.daily_bars as kept
left join raw.bar_conflicts as lost on kept.ticker = lost.ticker and kept.date = lost.date
