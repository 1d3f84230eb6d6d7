"""One ticker's days at one horizon, and the samples that a fold cuts from them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldhouse.ml.core.sample import FloatArray, IntArray, Sample

LATE_REFERENCE_ROWS = 21


@dataclass(frozen=True)
class Panel:
    """Every array has one entry for each of the ticker's consecutive bars."""

    features: tuple[str, ...]
    x: FloatArray  # NaN where a value is missing
    y: FloatArray  # NaN where there is no target
    returns: FloatArray  # the one-day log return
    volatility: FloatArray  # VIX, or the 20-day sd where there is no VIX
    volatility_is_vix: bool = False
    horizon: int = 1
    fewest_values: int = 1  # that a fold's training rows must have of a feature, or it is held at 0 there

    @cached_property
    def rows(self) -> IntArray:
        return np.flatnonzero(np.isfinite(self.y))

    @cached_property
    def benchmark(self) -> FloatArray:
        """The mean of every target known at each day's close; 0 until there is one."""
        known = np.concatenate([np.full(self.horizon, np.nan), self.y])[: len(self.y)]
        return np.nancumsum(known) / np.maximum(np.cumsum(np.isfinite(known)), 1)

    def samples(self, train: IntArray, test: IntArray) -> tuple[Sample, Sample]:
        """Missing values take their training mean. The test sample carries no target."""
        history = self.x[: test[-1] + 1]
        missing = np.isnan(history)
        if missing.any():
            counts = (~missing[train]).sum(axis=0)
            history = np.where(missing, np.nansum(history[train], axis=0) / np.maximum(counts, 1), history)
            history[:, (counts < self.fewest_values) & (counts < len(train))] = 0

        def sample(rows: IntArray, y: FloatArray) -> Sample:
            end = rows[-1] + 1
            return Sample(
                history[:end], rows, y, self.returns[:end], self.benchmark[:end], self.horizon, self.features
            )

        return sample(train, self.y[train]), sample(test, np.empty(0))


def settle(x: FloatArray, reference_rows: int) -> FloatArray:
    """Round each column to about 7 digits of its typical size in the first rows, or the first that it has.

    SQL window sums move in their last bits when a bar is appended or another ticker is loaded.
    Unrounded, that would change seeded trees and make every cached fold stale.
    """
    # The median of each column's sizes above 0, or 1 if it has none. Sorting puts the others last.
    sizes = np.abs(x[:reference_rows].T)
    for late in np.flatnonzero(np.isnan(sizes).all(axis=1)):
        first = np.abs(x[~np.isnan(x[:, late]), late][: min(reference_rows, LATE_REFERENCE_ROWS)])
        sizes[late, : len(first)] = first
    counts = (sizes > 0).sum(axis=1)
    ordered = np.sort(np.where(sizes > 0, sizes, np.inf), axis=1)
    typical = [
        (row[(n - 1) // 2] + row[n // 2]) / 2 if n else 1.0 for row, n in zip(ordered, counts, strict=True)
    ]
    grid = 2.0 ** (np.floor(np.log2(np.multiply(typical, 1.001))) - 20)
    return np.rint(x / grid) * grid + 0.0
