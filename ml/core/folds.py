"""The one splitter. A row may be of any entity: all that counts is when it is decided and when its label is known."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

IntArray = NDArray[np.int64]
Days = NDArray[np.datetime64]

SHORTEST_TEST = 21


@dataclass(frozen=True)
class Fold:
    fold_id: int
    train: IntArray
    test: IntArray  # empty in a fold that exists only to make the newest forecast
    purged: int  # earlier rows whose label came too late


def split(
    decided: NDArray[Any], known: NDArray[Any], first: Any, last: Any, since: Any = None, fold_id: int = 0
) -> Fold:
    """Test the rows decided from `first` to `last`, and train on earlier ones whose label was known by `first`.

    Times are dates or numbers. `known` is NaT or NaN for a row with no label, and `since` starts a rolling window.
    """
    earlier = (decided < first) & ~np.isnan(known) & (since is None or decided >= since)
    train = np.flatnonzero(earlier & (known <= first))
    test = np.flatnonzero((decided >= first) & (decided <= last))
    return Fold(fold_id, train, test, purged=int(earlier.sum()) - len(train))


def split_series(
    rows: IntArray, horizon: int, first: int, last: int, since: int = 0, fold_id: int = 0
) -> Fold:
    """`split` for one series whose times are the positions of its days. The fold holds such positions too."""
    fold = split(rows, rows + horizon, first, last, since, fold_id)
    return replace(fold, train=rows[fold.train], test=rows[fold.test])


def days_before(days: ArrayLike, test_start: date | None) -> int:
    """How many of the rising `days` precede `test_start`, which is the position of the first that may be tested."""
    return (
        int(np.searchsorted(np.asarray(days, "datetime64[D]"), np.datetime64(test_start)))
        if test_start
        else 0
    )


@dataclass(frozen=True)
class FoldPlan:
    """Lengths are counted in rows that have a target."""

    train_rows: int = 1008
    test_rows: int = 252
    rolling: bool = False
    offset: int = 0  # moves every boundary this many rows later
    shortest_test: int = SHORTEST_TEST  # a last window with fewer rows is not scored
    last_folds: int | None = None  # keep only this many of the newest folds
    earliest_test: int = 0  # no day before this position is tested; see `days_before`

    def first_tested(self, rows: IntArray) -> int:
        """As an index into `rows`."""
        return max(self.train_rows, int(np.searchsorted(rows, self.earliest_test))) + self.offset

    def rows_needed(self, rows: IntArray) -> int:
        return self.first_tested(rows) + min(self.shortest_test, self.test_rows)


def walk_forward(rows: IntArray, horizon: int, plan: FoldPlan, newest: int | None = None) -> list[Fold]:
    """Split `rows`, the rising positions of the days that have a target, into windows of equal length.

    With `newest`, the position of a day whose outcome is still to come, the last fold is the one whose model
    is in force on that day. If no test window reaches that far, it is an extra fold with nothing to score.
    """
    starts = list(range(plan.first_tested(rows), len(rows) + 1, plan.test_rows))
    scored = [start for start in starts if len(rows) - start >= min(plan.shortest_test, plan.test_rows)]
    unscored = starts[len(scored) :] if newest is not None else []
    folds = []
    for fold_id, start in enumerate(scored[-(plan.last_folds or len(scored)) :] + unscored):
        first = rows[start] if start < len(rows) else newest
        assert first is not None
        last = rows[: start + plan.test_rows][-1] if start in scored else -1
        since = rows[start - plan.train_rows] if plan.rolling else 0
        folds.append(split_series(rows, horizon, first, last, since, fold_id))
    return folds
