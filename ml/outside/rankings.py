"""Ranking signals made elsewhere: their frequency, the decision that each row serves, and their timing."""

from typing import Literal

import numpy as np
import pandas as pd
from scipy import stats

from foldhouse.ml.core.folds import Days
from foldhouse.ml.core.sample import FloatArray, IntArray
from foldhouse.ml.outside.timing import LEVEL

Rebalance = Literal["daily", "weekly", "monthly"]
PERIOD_DAYS: dict[Rebalance, float] = {"daily": 1, "weekly": 7, "monthly": 30.4}
# Honest signals reach a third of this, even at their best.
MOST_IN_STEP = 0.2
FEWEST_STOCKS = 10


def frequency_of(keys: pd.DataFrame) -> tuple[Rebalance, int]:
    """From the usual gap between a ticker's dates; and for how many such periods a score stands, as 3 if quarterly."""
    gap = keys.groupby("ticker").date.diff().dt.days.median()
    rebalance: Rebalance = "daily" if gap < 2 else "weekly" if gap < 20 else "monthly"
    return rebalance, 1 if np.isnan(gap) else max(1, round(gap / PERIOD_DAYS[rebalance]))


def periods_of(keys: pd.DataFrame, decisions: Days, is_target: bool) -> IntArray:
    """The position in `decisions` of the first that each row serves; below 0 if there is none.

    A row is made for the decision that ends its week or month. A target date lies in the period that is forecast.
    """
    rebalance, periods = frequency_of(keys)
    if rebalance == "daily":
        found = np.where(keys.date <= decisions[-1], decisions.searchsorted(keys.date, "right") - 1, -1)
        return found - is_target * keys.horizon.to_numpy()
    own, decided = (pd.DatetimeIndex(days).to_period(rebalance[0].upper()) for days in (keys.date, decisions))
    return np.asarray(decided.get_indexer(own - is_target * periods), np.int64)


def served_by(made: pd.DataFrame, ranked: pd.DataFrame, periods: int) -> IntArray:
    """For each row of `ranked`, the newest row of `made` that still stands, or -1. Both have ticker and period.

    `made` is in order of ticker and date.
    """
    newest = made.assign(row=np.arange(len(made))).drop_duplicates(["ticker", "period"], keep="last")
    found = pd.merge_asof(
        ranked[["ticker", "period"]],
        newest[["ticker", "period", "row"]].sort_values("period"),
        on="period",
        by="ticker",
        tolerance=periods - 1,
    )
    return found.row.fillna(-1).to_numpy(np.int64)


def rank_ics(scores: FloatArray, outcomes: FloatArray, periods: IntArray) -> FloatArray:
    """Dates x variants, from rows x variants in order of date. A variant that ranks nothing on a date gets 0."""
    found = []
    for rows in np.split(np.arange(len(periods)), np.flatnonzero(np.diff(periods)) + 1):
        own, later = (pd.DataFrame(values[rows]).rank().to_numpy() for values in (scores, outcomes))
        is_scored = ~np.isnan(own)
        count = np.maximum(is_scored.sum(axis=0), 1)
        own, later = (np.where(is_scored, ranks, 0) for ranks in (own, later))
        own, later = ((ranks - ranks.sum(axis=0) / count) * is_scored for ranks in (own, later))
        sizes = np.linalg.norm(own, axis=0) * np.linalg.norm(later, axis=0)
        found.append(
            (own * later).sum(axis=0) / np.where((sizes > 0) & (count >= FEWEST_STOCKS), sizes, np.inf)
        )
    return np.array(found)


def saw_returns(scores: FloatArray, ranked: pd.DataFrame) -> str | None:
    """The sign of a leak in words: a signal's changes follow returns that were still to come.

    `ranked` is in order of date, with ticker, period, outcome and return_to_entry.
    """
    change = pd.Series(scores).groupby(ranked.ticker.to_numpy()).diff()
    periods = ranked.period.to_numpy()

    def centred(values: pd.Series) -> pd.Series:
        ranks = values.groupby(periods).rank(pct=True)
        return ranks - ranks.groupby(periods).transform("mean")

    # Only where it changes, which for a rule of 0 and 1 is seldom.
    news = centred(change).where(change != 0)
    for column, when in (("outcome", "of the period that it ranks"), ("return_to_entry", "of the next day")):
        later = centred(ranked[column].reset_index(drop=True))
        # The stocks of a date share their luck, so a date is one observation.
        by_date = (news * later).groupby(periods).sum(min_count=1).dropna()
        if len(by_date) < 3 or not by_date.std():
            continue
        if (
            abs(correlation := news.corr(later)) > MOST_IN_STEP
            and stats.ttest_1samp(by_date, 0).pvalue < LEVEL
        ):
            return f"each change in it has a rank correlation of {correlation:.2f} with the return {when}"
    return None
