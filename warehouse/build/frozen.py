"""A run's rows as Parquet. Training reads only these, holds no lock, and can be repeated later."""

import hashlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from foldhouse.errors import InputError
from foldhouse.features import ALWAYS_FROZEN, UNSEEN
from foldhouse.threads import read_ahead
from foldhouse.warehouse.build.frozen_blocks import Shelf, between, holds_blocks, list_of, with_hashes
from foldhouse.warehouse.db.batches import batches
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection, open_database, quote_name, quote_text
from foldhouse.workspace import Workspace, new_id

TARGETS = Queries.beside(__file__).text("frozen_targets")


@dataclass(frozen=True)
class FrozenRows:
    """Named by their fingerprint, so runs on the same rows share one copy."""

    folder: Path

    @property
    def fingerprint(self) -> str:
        return self.folder.name

    def tickers(self) -> list[str]:
        listed = list_of(self.folder, "features")
        with pq.ParquetFile(listed if listed.exists() else self.file("features")) as file:
            return sorted(file.read(["ticker"])["ticker"].unique().to_pylist())

    def read(self, tickers: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Features and targets, in the order in which they were frozen: by ticker, horizon and date."""
        features, targets = (
            # Runs of format 2 have each table whole.
            shelf.read(self.folder, tickers)
            if list_of(self.folder, shelf.name).exists()
            else pq.read_table(self.file(shelf.name), filters=between(tickers))
            for shelf in self._shelves
        )
        return features.to_pandas(date_as_object=False), targets.to_pandas(date_as_object=False)

    def table(self, name: str) -> pd.DataFrame:
        with open_database() as connection:
            return connection.execute("from read_parquet(?)", [str(self.file(name))]).df()

    @cached_property
    def _shelves(self) -> list[Shelf]:
        return [Shelf(self.folder.parent, name) for name in ("features", "targets")]

    def file(self, name: str) -> Path:
        file = self.folder / f"{name}.parquet"
        if not file.exists():
            raise InputError(f"The run's frozen rows are gone from {self.folder}.")
        return file


def freeze(
    workspace: Workspace,
    source: Connection,
    tickers: Sequence[str],
    features: Sequence[str],
    horizons: Sequence[int],
    targets: str = TARGETS,
) -> FrozenRows:
    """Models see only the named features. `close` among them is the adjusted close, for the price target."""
    columns = ", ".join("bars.close" if name == "close" else f"daily.{quote_name(name)}" for name in features)
    columns += "".join(
        f", daily.{name} as {quote_name(UNSEEN + name)}" for name in ALWAYS_FROZEN if name not in features
    )
    closes = (
        "join (from staging.daily_bars where ticker in $tickers) as bars "
        "on daily.ticker = bars.ticker and daily.feature_date = bars.date"
    )
    rows = (
        f"select daily.ticker, daily.feature_date, {columns} from features.daily "
        f"{closes if 'close' in features else ''} "
        "where daily.ticker in $tickers order by daily.ticker, daily.feature_date"
    )
    return freeze_with_targets(workspace, source, rows, tickers, features, horizons, targets)


def freeze_with_targets(
    workspace: Workspace,
    source: Connection,
    rows: str,
    tickers: Sequence[str],
    features: Sequence[str],
    horizons: Sequence[int],
    targets: str = TARGETS,
) -> FrozenRows:
    """The query `rows` gives the features of `$tickers`, and is run for one batch of them after another."""
    lists = batches(source, "staging.daily_bars", tickers)

    def write(query: str, parameters: dict[str, object], file: Path) -> object:
        is_exact = file.stem == "targets"
        tables = (with_hashes(source, query, {"tickers": batch, **parameters}, is_exact) for batch in lists)
        listed = Shelf(workspace.frozen_rows(""), file.stem).write(file.parent, read_ahead(tables))
        return listed["block"].to_numpy().tobytes()

    writers = {
        "features": partial(write, rows, {}),
        "targets": partial(write, targets, {"horizons": list(horizons)}),
    }
    return FrozenRows(_store(workspace, writers, features))


def freeze_queries(
    workspace: Workspace,
    source: Connection,
    queries: Mapping[str, tuple[str, Mapping[str, object]]],
    features: Sequence[str],
    options: str = "compression zstd, compression_level 1",
) -> Path:
    """Write each query, with its parameters, to <name>.parquet. The options are those of DuckDB's `copy`."""

    def write(query: str, parameters: Mapping[str, object], file: Path) -> object:
        source.execute(f"copy ({query}) to {quote_text(file)} ({options})", parameters)
        return source.execute("select sum(hash(t)) from read_parquet(?) as t", [str(file)]).fetchall()

    return _store(workspace, {name: partial(write, *query) for name, query in queries.items()}, features)


def _store(
    workspace: Workspace, writers: Mapping[str, Callable[[Path], object]], features: Sequence[str]
) -> Path:
    """Have each writer write <name>.parquet, in a folder that is named by the hashes that they return."""
    parent = workspace.frozen_rows("")
    parent.mkdir(exist_ok=True)
    digest = hashlib.sha256(repr(list(features)).encode())
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=parent) as scratch:
        unnamed = Path(scratch) / "rows"
        unnamed.mkdir()
        for name, write in writers.items():
            digest.update(repr(write(unnamed / f"{name}.parquet")).encode())
        folder = workspace.frozen_rows(digest.hexdigest()[:16])
        if not folder.exists():
            unnamed.rename(folder)
        elif holds_blocks(unnamed):  # some of those that it lists had been lost
            unnamed.rename(folder.with_name(f"{folder.name}-{new_id()}"))
    return folder
