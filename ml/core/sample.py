"""What a model is given, and what it must do. A model knows nothing of tickers, folds or storage."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Protocol, Self

import numpy as np
from numpy.typing import NDArray

from foldhouse.ml.core.folds import split

FloatArray = NDArray[np.float64]
IntArray = NDArray[np.int64]


@dataclass(frozen=True)
class Sample:
    """Some rows of one series, with the days before them as look-back. No value is missing."""

    history: FloatArray  # days x features, unscaled, consecutive, ending on the sample's last row
    rows: IntArray  # the sample's own days, as rising positions in `history`
    y: FloatArray  # the target of each row; empty in a test sample
    returns: FloatArray  # the one-day log return on each day of `history`
    benchmark: FloatArray  # the mean of the targets known on each day of `history`
    horizon: int = 1
    features: tuple[str, ...] = ()  # the names of the columns of `history`

    @property
    def x(self) -> FloatArray:
        return self.history[self.rows]

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, chosen: slice | IntArray) -> Self:
        return replace(self, rows=self.rows[chosen], y=self.y[chosen])

    def split(self, at: int, stop: int | None = None) -> tuple[Self, Self]:
        """Rows before `at`, purged of those whose outcome comes after it, and rows from `at` to `stop`."""
        known = split(self.rows, self.rows + self.horizon, self.rows[at], self.rows[at]).train
        return self.take(slice(len(known))), self.take(slice(at, stop))


def inner_splits(train: Sample, count: int) -> Iterator[tuple[Sample, Sample]]:
    """Time-ordered, purged splits of a training window, laid out as scikit-learn's TimeSeriesSplit."""
    size = len(train) // (count + 1)
    for start in range(len(train) - count * size, len(train), size):
        earlier, later = train.split(start, start + size)
        if len(earlier) >= size // 2:
            yield earlier, later


class Model(Protocol):
    def fit(self, train: Sample) -> Self: ...

    def predict(self, test: Sample) -> FloatArray: ...
