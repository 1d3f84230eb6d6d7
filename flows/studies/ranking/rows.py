"""A ranking run's frozen rows, as its models and its result tables need them."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from joblib import cpu_count
from numpy.typing import NDArray

from foldhouse.ml.ranking.panel import Panel
from foldhouse.ml.ranking.ranks import Ranks, centred_ranks
from foldhouse.warehouse.build.frozen import FrozenRows

COLUMNS_AT_ONCE, MOST_THREADS = 40, 4
LABEL = ["y", "known_on"]


class RankedRows:
    """One row for each ranked stock and decision date, in order of date."""

    def __init__(self, frozen: FrozenRows) -> None:
        self.frozen = frozen
        self._outcomes = pq.read_table(frozen.file("outcomes"))
        self.stocks = self._outcomes.filter(pc.field("is_ranked"))
        self.decided = self.stocks["decision_date"].to_numpy().astype("datetime64[D]")
        self.known = self.stocks["known_on"].to_numpy().astype("datetime64[D]")
        [roles] = pq.read_table(frozen.file("roles")).to_pylist()
        self.signals, self.seen = roles["signals"], roles["seen"]
        self.files = dict(zip(roles["own"], roles["files"], strict=True))  # of the user's columns
        self.first_year = self.decided[0].item().year
        keys = pq.read_table(frozen.file("features"), columns=["feature_date", "ticker"])
        self._order = (
            pc.sort_indices(keys, [(key, "ascending") for key in keys.column_names]).to_numpy().view(np.int64)
        )
        self._first_newest = np.searchsorted(self.decided, self.decided[-1])
        # Both are filled in as features are read.
        self.present: dict[str, NDArray[np.int64]] = {}
        self._newest: dict[str, NDArray[np.float32]] = {}

    def outcomes(self, since: np.datetime64) -> pa.Table:
        """As results.ranking_outcomes holds them."""
        return self._outcomes.filter(pc.field("decision_date") >= since.item()).drop_columns(LABEL)

    @cached_property
    def panel(self) -> Panel:
        """Of the features that models see."""
        return self.panel_of(self.seen)

    @cached_property
    def cohorts(self) -> NDArray[np.int64]:
        """Two numbers a year: the higher for the stocks that are no longer ranked on the newest date."""
        tickers = self.stocks["ticker"]
        stays = pc.is_in(tickers, tickers[self._first_newest :].combine_chunks()).to_numpy()
        return np.asarray(2 * (pc.year(self.stocks["decision_date"]).to_numpy() - self.first_year) + ~stays)

    def values(self, features: Sequence[str]) -> NDArray[np.float32]:
        """Features x rows, with NaN where there is none."""
        file = pq.ParquetFile(self.frozen.file("features"))
        values = np.empty((len(features), len(self.stocks)), np.float32)
        sizes = np.bincount(self.cohorts)
        for row, name in zip(values, features, strict=True):
            file.read([name]).column(0).to_numpy().take(self._order, out=row, mode="clip")
            self.present[name] = sizes - np.bincount(self.cohorts[np.isnan(row)], minlength=len(sizes))
            self._newest[name] = row[self._first_newest :].copy()
        return values

    def newest(self, features: Sequence[str]) -> tuple[NDArray[np.float32], Ranks]:
        """The values and ranks on the newest date, as stocks x features. They must have been read."""
        values = np.array([self._newest[name] for name in features])
        return values.T, centred_ranks(values, self.decided[self._first_newest :])

    def panel_of(self, features: Sequence[str]) -> Panel:
        ranks = np.empty((len(self.stocks), len(features)), np.int16)

        def rank(first: int) -> None:
            some = slice(first, first + COLUMNS_AT_ONCE)
            ranks[:, some] = centred_ranks(self.values(features[some]), self.decided)

        with ThreadPoolExecutor(min(cpu_count(), MOST_THREADS)) as pool:
            list(pool.map(rank, range(0, len(features), COLUMNS_AT_ONCE)))
        return Panel.of(tuple(features), ranks, self.stocks["y"].to_numpy(), self.decided, self.known)
