"""The windows of a minute study, and how they are cut into training and test days."""

from dataclasses import dataclass, replace
from datetime import date
from typing import Self

import numpy as np
from numpy.typing import NDArray

from foldhouse.errors import InputError
from foldhouse.ml.core.folds import Days, Fold, days_before, split
from foldhouse.ml.core.sample import FloatArray, IntArray

WINDOW = 10  # bars
FEWEST_DAYS, FEWEST_TRAINING_DAYS = 10, 8
TEST_SHARE, VALIDATION_SHARE = 0.2, 0.1


@dataclass(frozen=True)
class MinuteSample:
    """Some windows over the bars of several tickers. All samples of a study share one `history`."""

    history: NDArray[np.float32]  # bars x features, unscaled, by ticker and then by time
    returns: NDArray[np.float32]  # the log return of each bar of `history`
    rows: IntArray  # the newest bar of each window, as positions in `history`
    ticker: IntArray  # of each window, numbered from 0
    day: Days  # of each window
    y: FloatArray  # the log return of the minute after each window; empty in a test sample

    @classmethod
    def of_bars(
        cls,
        history: NDArray[np.float32],
        returns: NDArray[np.float32],
        ticker: IntArray,
        start: Days,
        day: Days,
        y: FloatArray,
    ) -> Self:
        """Every run of `WINDOW` bars, one a minute, whose last has a target. Each argument is by bar."""
        last = np.flatnonzero(np.isfinite(y))
        last = last[last >= WINDOW - 1]
        first = last - (WINDOW - 1)
        unbroken = start[last] - start[first] == np.timedelta64(WINDOW - 1, "m")
        rows = last[unbroken & (ticker[last] == ticker[first])]
        return cls(history, returns, rows, ticker[rows], day[rows], y[rows])

    def __len__(self) -> int:
        return len(self.rows)

    def where(self, chosen: NDArray[np.bool_] | IntArray) -> Self:
        return replace(
            self, rows=self.rows[chosen], ticker=self.ticker[chosen], day=self.day[chosen], y=self.y[chosen]
        )

    def moved(self) -> Self:
        """An unchanged close is neither up nor down, so nothing is trained on it."""
        return self.where(self.y != 0)

    def unlabelled(self) -> Self:
        return replace(self, y=np.empty(0))


@dataclass(frozen=True)
class MinuteFold:
    """Three spans of whole days, the same for every ticker. No label crosses a night, so none is purged."""

    validation_start: np.datetime64
    test_start: np.datetime64
    test_end: np.datetime64  # included

    def training(self, sample: MinuteSample) -> MinuteSample:
        """The validation days too: a model that needs them sets them aside."""
        return sample.where(self._split(sample).train).moved()

    def test(self, sample: MinuteSample) -> MinuteSample:
        """A ticker with nothing to train on has no scaler, and is not tested."""
        tested = sample.where(self._split(sample).test)
        return tested.where(np.isin(tested.ticker, self.training(sample).ticker))

    def _split(self, sample: MinuteSample) -> Fold:
        return split(sample.day, sample.day, self.test_start, self.test_end)


def plan_folds(sample: MinuteSample, by_month: bool, test_start: date | None = None) -> list[MinuteFold]:
    """The days from `test_start`, or the last fifth, are the test: one fold, or one for each calendar month."""
    days = np.unique(sample.moved().day)
    if len(days) < FEWEST_DAYS:
        raise InputError(
            f"The minute study needs {FEWEST_DAYS} days with price moves in runs of 26 unbroken minutes, "
            f"and found {len(days)}. Load more bars, or widen --start and --end."
        )
    first = days_before(days, test_start) if test_start else len(days) - round(TEST_SHARE * len(days))
    if not FEWEST_TRAINING_DAYS <= first < len(days):
        raise InputError(
            f"--test-start {test_start} must leave {FEWEST_TRAINING_DAYS} days to train on and one to test. "
            f"Choose a day from {days[FEWEST_TRAINING_DAYS]} to {days[-1]}."
        )
    tested = np.arange(first, len(days))
    new_months = np.flatnonzero(np.diff(days[tested].astype("datetime64[M]"))) + 1
    return [
        MinuteFold(days[span[0] - max(1, round(VALIDATION_SHARE * span[0]))], days[span[0]], days[span[-1]])
        for span in np.split(tested, new_months if by_month else [])
    ]
