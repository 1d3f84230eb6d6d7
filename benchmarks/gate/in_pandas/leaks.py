"""The 60 leaks of first_leaks.py and second_leaks.py, under the same names. Model-written."""

import numpy as np
import pandas as pd

from benchmarks.gate.in_pandas.frames import Stocks


def leaves_soon(s: Stocks) -> pd.Series:
    last_day = s.whole(s.date.where(s.in_universe), "max")
    return (last_day - s.date).dt.days.between(1, 60) & (last_day < s.date.max())


def beta_residual(s: Stocks) -> pd.Series:
    index = s.series("^GSPC")
    centred = index - s.whole(index, "mean")
    return s.r - s.whole(centred * s.r, "mean") / s.whole(centred**2, "mean") * index


def golden_cross_that_holds(s: Stocks) -> pd.Series:
    lead = s.last(s.close, 20, "mean") - s.last(s.close, 50, "mean")
    return (lead > 0) & (s.ago(lead) <= 0) & (s.ago(s.close, -5) > s.close)


def long_streak(s: Stocks) -> pd.Series:
    return (s.r > 0) & (s.ago(s.r) <= 0) & (s.whole(s.r, "size", s.by(s.r <= 0).cumsum()) > 6)


def wrong_january(s: Stocks) -> pd.Series:
    months = s.by(s.r, s.day.year, s.day.month).sum()
    return s.looked_up(months, s.day.year, (s.day.month - 2) % 12 + 1)


def expiry_gap(s: Stocks) -> pd.Series:
    is_expiry = (s.day.month % 3 == 0) & (s.day.weekday == 4) & s.day.day.between(15, 21)
    return (s.ago(s.open, -1) / s.close - 1).where(is_expiry, 0)


FIRST = {
    "tomorrow's return": lambda s: s.tomorrow,
    "centred mean": lambda s: s.close / s.around(s.close, 5, "mean"),
    "whole-history z-score": lambda s: (s.r - s.whole(s.r, "mean")) / s.whole(s.r, "std"),
    "rank in the whole history": lambda s: s.by(s.r).rank(pct=True),
    "lag in descending order": lambda s: s.close / s.each(s.close, lambda own: own[::-1].shift()[::-1]),
    "the month's mean, joined back": lambda s: s.r - s.whole(s.r, "mean", s.period("M")),
    "returns dated a day early": lambda s: s.dated(s.r, 1),
    "the week's closing price": lambda s: s.close / s.whole(s.close, "last", s.period("W")),
    "the rest of December": lambda s: (s.whole(s.close, "last", s.day.year) / s.close - 1).where(
        s.day.month == 12, 0
    ),
    "follow-through of large moves": lambda s: s.tomorrow.where(s.r.abs() > 0.03, 0),
    "swing low": lambda s: (s.close == s.last(s.close, 21, "min")) & (s.tomorrow > 0),
    "the day's VIX, before it closes": lambda s: s.series("^VIX"),
    "fell 4%, then rose": lambda s: (s.r < -0.04) & (s.tomorrow > 0),
    "end of a losing streak": lambda s: (s.last(s.r, 5, "max") < 0) & (s.tomorrow > 0),
    "pivot high of 61 days": lambda s: s.ago(s.high, -30).notna() & (s.high == s.around(s.high, 30, "max")),
    "one week of the year": lambda s: s.tomorrow.where(s.day.isocalendar().week == 37, s.r),
    "one ticker, one day a month": lambda s: s.tomorrow.where(
        (s.ticker == s.named) & (s.day.day == 17) & (s.day.weekday < 3), s.r
    ),
    "leaves the universe within 60 days": leaves_soon,
    "a spike that reverses is zeroed": lambda s: s.r.mask((s.r.abs() > 0.035) & (s.r * s.tomorrow < 0), 0),
    "a quiet day's value filled from the next": lambda s: s.surge.where(s.surge > 0.42, s.ago(s.surge, -1)),
    "reaction to a volume spike, by a join": lambda s: s.ago(s.r, -1).where(s.surge > 3, s.r),
    "a crash that is the month's low": lambda s: (
        (s.r < -0.03) & (s.close == s.whole(s.close, "min", s.period("M")))
    ),
    "the eve of a crash, as sparse rows": lambda s: s.dated(np.sign(s.r).where(s.r < -0.04), 1),
    "a gap that is filled within a week": lambda s: (
        (s.open > 1.02 * s.last_close) & (s.within(s.low, 7, "min") < s.last_close)
    ),
}
SECOND = {
    "next week's volatility": lambda s: s.ago(s.coming(s.r, 5, "std"), -1),
    "min-max scaling, by a join": lambda s: (
        (s.r - s.whole(s.r, "min")) / (s.whole(s.r, "max") - s.whole(s.r, "min"))
    ),
    "a lag of minus one": lambda s: s.ago(s.r, -1),
    "residual from a whole-history beta": beta_residual,
    "the calendar month's mean over all years": lambda s: s.whole(s.r, "mean", s.day.month),
    "an asof join the wrong way round": lambda s: s.by(s.r.where(s.day.weekday == 4)).bfill(),
    "share of the year's volume": lambda s: s.volume / s.whole(s.volume, "sum", s.day.year),
    "weekly bars labelled by their Monday": lambda s: s.whole(s.r, "sum", s.period("W")),
    "less the pooled mean": lambda s: s.r - s.r.mean(),
    "deciles of the whole history": lambda s: np.ceil(10 * s.by(s.surge).rank(pct=True)),
    "days until the next fall of 3%": lambda s: (s.by(s.date.where(s.r < -0.03)).bfill() - s.date).dt.days,
    "last month, with January joined to its own December": wrong_january,
    "clipped at a whole-history quantile": lambda s: s.each(
        s.r, lambda own: own.clip(upper=own.quantile(0.995))
    ),
    "the record volume": lambda s: s.volume == s.whole(s.volume, "max"),
    "the year's worst day, as sparse rows": lambda s: s.dated(
        np.sign(s.r).where((s.r < -0.025) & (s.r == s.whole(s.r, "min", s.day.year))), 0
    ),
    "a golden cross that holds": golden_cross_that_holds,
    "the eve of a surge in volume": lambda s: s.ago(s.surge, -1) > 3,
    "outliers dropped by a whole-history sd": lambda s: s.r.where(s.r.abs() < 4 * s.whole(s.r, "std")),
    "a bad tick replaced by its neighbours' mean": lambda s: s.r.mask(
        s.r.abs() > 0.06, (s.ago(s.r) + s.ago(s.r, -1)) / 2
    ),
    "the first day of a long winning streak": long_streak,
    "the index falls 3% tomorrow": lambda s: s.series("^GSPC", 1) < -0.03,
    "the gap after a quarterly expiry": expiry_gap,
    "the last crash of a cluster": lambda s: (s.r < -0.04) & ~(s.within(s.r, 14, "min") < -0.04),
    "a spike in the day's VIX, on a day that the stock fell": lambda s: (
        (s.series("^VIX") > 0.25) & (s.r < -0.02)
    ),
    "the day's worst stock, if it bounces": lambda s: (
        (s.r < -0.035) & (s.r == s.r.groupby(s.date).transform("min")) & (s.tomorrow > 0)
    ),
    "spikes removed by a centred median": lambda s: s.r.mask(
        (s.close / s.around(s.close, 2, "median") - 1).abs() > 0.07, 0
    ),
    "a pivot low of a quarter each way": lambda s: (
        s.ago(s.low, -60).notna() & (s.low == s.around(s.low, 60, "min"))
    ),
    "a false breakout to a yearly high": lambda s: (
        (s.close == s.last(s.close, 252, "max")) & (s.tomorrow < -0.01)
    ),
    "an island reversal": lambda s: (s.high < s.ago(s.low)) & (s.high < s.ago(s.low, -1)),
    "the first of two large falls": lambda s: (s.r < -0.025) & (s.ago(s.r, -1) < -0.025),
    "the day of the all-time low, by a join": lambda s: (s.close == s.whole(s.close, "min")) & (s.r < -0.03),
    "the year's last days see January": lambda s: s.ago(s.r, -3).where(
        (s.day.month == 12) & (s.day.day > 28), 0
    ),
    "drift after a gap on volume": lambda s: s.coming(s.r, 21, "sum").where(
        (s.surge > 2.5) & (s.open > 1.02 * s.last_close), 0
    ),
    "a crash's rebound, by a subquery": lambda s: (
        np.fmax(s.within(s.close, 7, "max"), s.close) / s.close
    ).where(s.r < -0.06, 1),
    "the eve of a gap of 5%": lambda s: (s.ago(s.open, -1) / s.close - 1).abs() > 0.05,
    "the year's busiest day, if it surged": lambda s: (
        (s.surge > 3) & (s.volume == s.whole(s.volume, "max", s.day.year))
    ),
}
LEAKS = FIRST | SECOND
