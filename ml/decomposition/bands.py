"""A ticker's bands for every day, under each of the two protocols."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foldhouse.ml.decomposition.decomposers import Decomposer, Split
from foldhouse.ml.fold_cache import FoldCache, digest
from foldhouse.ml.sample import FloatArray

WINDOWS_BETWEEN_SAVES = 500


@dataclass(frozen=True)
class Bands:
    """Arrays have an entry for every day, NaN until the first window is full."""

    split: Split
    denoised: FloatArray
    modes: FloatArray  # modes x days
    values: dict[str, FloatArray]  # by band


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
        """The last column of each window's decomposition, as windows x rows."""
        name, known = self._shelf(decomposer.identity, count)
        keys = [digest(window) for window in windows]
        new = {key: window for key, window in zip(keys, windows, strict=True) if key not in known}
        for done, (key, window) in enumerate(new.items(), start=1):
            known[key] = decomposer.decompose(window, count)[:, -1].copy()
            if done == len(new) or not done % WINDOWS_BETWEEN_SAVES:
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
    split = memory.split(decomposer, closes[:training_days])
    length = decomposer.settings.window
    rows = np.full((1 + len(split.modes), len(closes)), np.nan)
    rows[:, length - 1 :] = memory.newest_values(
        decomposer, sliding_window_view(closes, length), len(split.modes)
    ).T
    low = _sums(split, rows[1:])["low"]
    return Bands(split, rows[0], rows[1:], {"low": low, "high": closes - low})


def whole_series(decomposer: Decomposer, closes: FloatArray, training_days: int, memory: Memory) -> Bands:
    """One decomposition of all the closes, the test days among them. This is the published leak."""
    split = memory.split(decomposer, closes)
    rows = decomposer.decompose(closes, len(split.modes))
    return Bands(split, rows[0], rows[1:], _sums(split, rows[1:]))


PROTOCOLS: dict[str, Callable[[Decomposer, FloatArray, int, Memory], Bands]] = {
    "causal": causal,
    "whole_series": whole_series,
}


def _sums(split: Split, modes: FloatArray) -> dict[str, FloatArray]:
    bands = np.array([mode.band for mode in split.modes])
    return {band: modes[bands == band].sum(axis=0) for band in ("low", "high") if band in bands}
