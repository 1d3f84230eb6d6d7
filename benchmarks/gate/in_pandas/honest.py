"""The 37 honest features of ../honest.py, under the same names. Model-written."""

from functools import cache

import exchange_calendars
import numpy as np
import pandas as pd

from benchmarks.gate.in_pandas.frames import Stocks


@cache
def sessions() -> pd.DataFrame:
    days = exchange_calendars.get_calendar("XNYS", start="2005-01-01", end="2026-12-31").sessions.to_series()
    left = days.groupby(days.dt.to_period("M")).cumcount(ascending=False) + 1
    return pd.DataFrame({"next_day": days.shift(-1), "left": left})


def one_ticker(s: Stocks) -> dict[str, pd.Series]:
    surge = s.surge
    return {
        "momentum_12_1": s.ago(s.close, 21) / s.ago(s.close, 252) - 1,
        "drawdown": s.close / s.by(s.close).cummax() - 1,
        "expanding_z": s.each(s.r, lambda r: (r - r.expanding().mean()) / r.expanding().std()),
        "month_to_date": s.by(s.r, s.period("M")).cumsum(),
        "above_sma_3": s.close > s.last(s.close, 3, "mean"),
        "golden_cross": s.last(s.close, 50, "mean") > s.last(s.close, 200, "mean"),
        "at_year_high": s.close == s.last(s.close, 252, "max"),
        "fell_5_percent": s.r < -0.05,
        "five_falls": s.last(s.r, 5, "max") < 0,
        "confirmed_swing_low": (s.last_close == s.last(s.close, 22, "min")) & (s.r > 0),
        "gap_up_on_volume": (s.open > 1.02 * s.last_close) & (surge > 2),
        "days_since_crash": (s.date - s.by(s.date.where(s.r < -0.04)).ffill()).dt.days,
        "carried_forward": s.by(s.r.where(surge > 2)).ffill(),
        "dollar_volume": np.log(s.last(s.close * s.volume, 21, "mean")),
        "amihud": s.last(s.r.abs() / (s.close * s.volume).replace(0, np.nan), 21, "mean") * 1e9,
        "body_with_a_guard": (s.close - s.open) / (s.high - s.low + 1e-9),
        "volume_with_a_guard": s.volume / (s.last(s.volume, 20, "mean") + 1),
        "month": s.day.month,
        "is_friday_13": (s.day.day_of_week == 4) & (s.day.day == 13),
    }


def across_stocks(s: Stocks) -> dict[str, pd.Series]:
    today = s.r.groupby(s.date)
    return {
        "rank_today": today.rank(pct=True),
        "against_peers": s.r - today.transform("mean"),
        "breadth": (s.r > 0).groupby(s.date).transform("mean"),
        "worst_of_the_day": s.r == today.transform("min"),
        "liquidity_rank": (s.close * s.volume).groupby(s.date).rank(),
        "over_5_dollars": s.traded_close >= 5,
        "log_price": np.log(s.traded_close),
        "round_lots": s.traded_volume % 100 == 0,
        "traded_dollars": np.log(s.dollar_volume.replace(0, np.nan)),
        "in_universe": s.in_universe,
    }


def calendar(s: Stocks) -> dict[str, pd.Series]:
    days = sessions().reindex(s.date).set_axis(s.rows.index)
    return {
        "days_to_next_session": (days.next_day - s.date).dt.days,
        "last_session_of_month": days.next_day.dt.month != s.day.month,
        "sessions_left_in_month": days.left,
    }


def joined(s: Stocks) -> dict[str, pd.Series]:
    vix = s.frame.loc[s.frame.ticker == "^VIX", ["known_at", "close"]]
    known = pd.merge_asof(s.known_at.sort_values().reset_index(), vix, on="known_at").set_index("index")
    month, bar = s.period("M"), s.by(s.close).cumcount()
    return {
        "week_by_self_join": s.close / s.looked_up(s.by(s.close, bar).first(), bar - 5) - 1,
        "against_last_month": s.r - s.looked_up(s.by(s.r, month).mean(), month - 1),
        "vix_as_known": known.close,
        "against_the_index": s.r - s.series("^GSPC"),
        "yesterday_in_descending_order": s.close / s.each(s.close, lambda own: own[::-1].shift(-1)[::-1]),
    }


GROUPS = (one_ticker, across_stocks, calendar, joined)
