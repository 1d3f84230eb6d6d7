"""A ticker's bands for every day, under each of the two protocols."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foldhouse.ml.core.cache import FoldCache, digest
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.decomposition.decomposers import Decomposer, Split
from foldhouse.progress import tracked

SECONDS_BETWEEN_SAVES = 20
# K is fitted on whole blocks of training days. Refitted at every new bar, it would often change every window.
BLOCK_DAYS = 63


@dataclass(frozen=True)
class Band:
    levels: FloatArray
    changes: FloatArray  # from the day before, as one and the same decomposition has the two days

    @classmethod
    def of(cls, levels: FloatArray) -> Self:
        return cls(levels, np.diff(levels, prepend=np.nan))


@dataclass(frozen=True)
class Bands:
    """Arrays have an entry for every day, NaN until the first window is full."""

    split: Split
    denoised: FloatArray
    modes: FloatArray  # modes x days
    by_name: dict[str, Band]


class Memory:
    """One ticker's results, each named by a hash of the closes that it was worked out from."""

    def __init__(self, cache: FoldCache | None = None, ticker: str = "") -> None:
        self.cache, self.ticker = cache or FoldCache(), ticker
        self.new_windows = 0
        self._shelves: dict[str, dict[str, Any]] = {}

    def split(self, decomposer: Decomposer, closes: FloatArray) -> Split:
        settings = decomposer.settings
        rule = (decomposer.name, decomposer.identity, settings.entropy_gap, settings.most_modes)
        name, known = self._shelf("splits")
        if (key := digest(rule, closes)) not in known:
            known[key] = decomposer.fit(closes)
            self.cache.put(name, known)
        return known[key]

    def newest_values(self, decomposer: Decomposer, windows: FloatArray, count: int) -> FloatArray:
        """The last two days of each window's decomposition, as windows x rows x 2."""
        name, known = self._shelf(decomposer.identity, count)
        keys = [digest(window) for window in windows]
        new = {key: window for key, window in zip(keys, windows, strict=True) if key not in known}
        saved_at = time.monotonic()
        for key, window in tracked(new.items(), "Decomposing"):
            known[key] = decomposer.decompose(window, count)[:, -2:].copy()
            if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
                self.cache.put(name, known)
                saved_at = time.monotonic()
        if new:
            self.cache.put(name, known)
        self.new_windows += len(new)
        return np.array([known[key] for key in keys])

    def _shelf(self, *parts: object) -> tuple[str, dict[str, Any]]:
        name = digest("decomposition", self.ticker, *parts)
        if name not in self._shelves:
            self._shelves[name] = self.cache.get(name) or {}
        return name, self._shelves[name]


def causal(decomposer: Decomposer, closes: FloatArray, training_days: int, memory: Memory) -> Bands:
    """Each day has the newest values of the window that ends on it. The bands sum to the close."""
    split = memory.split(decomposer, closes[: training_days - training_days % BLOCK_DAYS])
    length = decomposer.settings.window
    ends = np.full((len(closes), 1 + len(split.modes), 2), np.nan)
    ends[length - 1 :] = memory.newest_values(
        decomposer, sliding_window_view(closes, length), len(split.modes)
    )
    yesterday, today = ends.T
    # Neighbouring windows can settle on different modes. A change across two would be mostly that jump.
    low = Band(_sums(split, today[1:])["low"], _sums(split, (today - yesterday)[1:])["low"])
    high = Band(closes - low.levels, Band.of(closes).changes - low.changes)
    return Bands(split, today[0], today[1:], {"low": low, "high": high})


def whole_series(decomposer: Decomposer, closes: FloatArray, training_days: int, memory: Memory) -> Bands:
    """One decomposition of all the closes, the test days among them. This is the published leak."""
    split = memory.split(decomposer, closes)
    rows = decomposer.decompose(closes, len(split.modes))
    return Bands(
        split, rows[0], rows[1:], {name: Band.of(band) for name, band in _sums(split, rows[1:]).items()}
    )


PROTOCOLS: dict[str, Callable[[Decomposer, FloatArray, int, Memory], Bands]] = {
    "causal": causal,
    "whole_series": whole_series,
}


def _sums(split: Split, modes: FloatArray) -> dict[str, FloatArray]:
    bands = np.array([mode.band for mode in split.modes])
    return {band: modes[bands == band].sum(axis=0) for band in ("low", "high") if band in bands}
