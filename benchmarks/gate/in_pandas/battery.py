"""`check_leaks` on each function of the battery."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import foldhouse
from benchmarks.gate.in_pandas.frames import Stocks
from benchmarks.gate.in_pandas.honest import GROUPS
from foldhouse.expectations.feature_files.any_function import LeakReport


def report_on(leak: Callable, frame: pd.DataFrame, named: str, seed: int) -> LeakReport:
    return foldhouse.check_leaks(lambda bars: leak(Stocks(bars, named)), frame, seed=seed)


def honest_reports(frame: pd.DataFrame, seed: int) -> Iterator[LeakReport]:
    for group in GROUPS:
        yield foldhouse.check_leaks(
            lambda bars, group=group: pd.DataFrame(group(Stocks(bars))), frame, seed=seed
        )


def leaks_at_all(leak: Callable, frame: pd.DataFrame, named: str) -> bool:
    """By a cut at every close. A stock may never have the event that a leak needs."""

    def values(bars: pd.DataFrame) -> np.ndarray:
        result = leak(Stocks(bars, named))
        if isinstance(result, pd.DataFrame):
            return bars.merge(result, "left", ["ticker", "date"])["x"].to_numpy(float)
        return result.reindex(bars.index).to_numpy(float, na_value=np.nan)

    whole = values(frame)
    cuts = (frame.known_at <= close for close in Stocks(frame).known_at.unique())
    return any(not np.allclose(whole[kept], values(frame[kept]), equal_nan=True) for kept in cuts)
