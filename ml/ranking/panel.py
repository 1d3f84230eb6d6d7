"""The rows of a ranking study, and its folds. A row is a stock on a decision date, and rows are in order of date."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from foldhouse.ml.core.folds import Days, Fold, IntArray, split
from foldhouse.ml.ranking.ranks import Ranks, as_fractions, centred_ranks

# The later part of a training window, on which a model settles how closely to fit.
VALIDATION_SHARE = 0.2


@dataclass(frozen=True)
class Panel:
    features: tuple[str, ...]
    x: Ranks  # rows x features
    y: NDArray[np.float32]  # the target's centred rank; NaN where there is none
    decided: Days
    known: Days  # NaT where there is no target

    @classmethod
    def of(
        cls, features: tuple[str, ...], x: Ranks, target: NDArray[np.floating], decided: Days, known: Days
    ) -> Self:
        y = as_fractions(centred_ranks(target[None], decided)[:, 0])
        return cls(features, x, np.where(np.isnan(target), np.float32("nan"), y), decided, known)

    def __len__(self) -> int:
        return len(self.y)

    def take(self, rows: IntArray) -> Self:
        return replace(
            self, x=self.x[rows], y=self.y[rows], decided=self.decided[rows], known=self.known[rows]
        )

    def earlier_and_later(self) -> tuple[Self, Self]:
        """The earlier part is purged of outcomes that run into the later."""
        days = np.unique(self.decided)
        fold = split(self.decided, self.known, days[int(len(days) * (1 - VALIDATION_SHARE))], days[-1])
        return self.take(fold.train), self.take(fold.test)


def yearly_folds(
    decided: Days, known: Days, train_years: int, test_start: date | None, refits: bool
) -> list[Fold]:
    """The first window is `train_years` long, or runs up to `test_start`. Each later one is a year longer."""
    days = np.unique(decided)
    first = (
        pd.Timestamp(test_start) if test_start else pd.Timestamp(days[0]) + pd.DateOffset(years=train_years)
    )
    # Months end on other days each year, so the years are counted from the first of the month.
    anchor = first if test_start else first.replace(day=1)
    years = range(pd.Timestamp(days[-1]).year - anchor.year + 1 if refits else 1)
    anniversaries = np.array([(anchor + pd.DateOffset(years=n)).date() for n in years], "datetime64[D]")
    starts = sorted(set(np.searchsorted(days, anniversaries).tolist()) - {len(days)})
    return folds_from(decided, known, starts)


def folds_from(decided: Days, known: Days, starts: list[int]) -> list[Fold]:
    """`starts` are positions among the decision dates. A fold is tested until the next begins."""
    days = np.unique(decided)
    return [
        split(decided, known, days[start], days[stop - 1], fold_id=number)
        for number, (start, stop) in enumerate(zip(starts, [*starts[1:], len(days)], strict=False))
    ]
