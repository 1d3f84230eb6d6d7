"""A run's rows as Parquet. Training reads only these, holds no lock, and can be repeated later."""

import hashlib
import tempfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow.parquet as pq

from foldhouse.errors import InputError
from foldhouse.warehouse.db.batches import batches
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection, open_database, quote_name, quote_text
from foldhouse.workspace import Workspace

TARGETS = Queries.beside(__file__).text("frozen_targets")
# A reader of a few tickers skips the other groups of rows.
ROW_GROUP = 65_536


@dataclass(frozen=True)
class FrozenRows:
    """Named by their fingerprint, so runs on the same rows share one copy."""

    folder: Path

    @property
    def fingerprint(self) -> str:
        return self.folder.name

    def tickers(self) -> list[str]:
        return self._read("select distinct ticker from read_parquet($file) order by 1", "features")[
            "ticker"
        ].tolist()

    def read(self, tickers: Sequence[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Features and targets, in the order in which they were frozen: by ticker, horizon and date."""
        span = [("ticker", ">=", min(tickers)), ("ticker", "<=", max(tickers))]
        features, targets = (
            pq.read_table(self.file(name), filters=span).to_pandas(date_as_object=False)
            for name in ("features", "targets")
        )
        return features, targets

    def table(self, name: str) -> pd.DataFrame:
        return self._read("from read_parquet($file)", name)

    def _read(self, query: str, name: str) -> pd.DataFrame:
        with open_database() as connection:
            return connection.execute(query, {"file": str(self.file(name))}).df()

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
) -> FrozenRows:
    """Only the named features are written. `close` among them is the adjusted close, for the price target."""
    columns = ", ".join("bars.close" if name == "close" else f"daily.{quote_name(name)}" for name in features)
    closes = (
        "join (from staging.daily_bars where ticker in $tickers) as bars "
        "on daily.ticker = bars.ticker and daily.feature_date = bars.date"
    )
    rows = (
        f"select daily.ticker, daily.feature_date, {columns} from features.daily "
        f"{closes if 'close' in features else ''} "
        "where daily.ticker in $tickers order by daily.ticker, daily.feature_date"
    )
    return freeze_with_targets(workspace, source, rows, tickers, features, horizons)


def freeze_with_targets(
    workspace: Workspace,
    source: Connection,
    rows: str,
    tickers: Sequence[str],
    features: Sequence[str],
    horizons: Sequence[int],
) -> FrozenRows:
    """The query `rows` gives the features of `$tickers`, and is run for one batch of them after another."""
    lists = batches(source, "staging.daily_bars", tickers)

    def write(query: str, file: Path, **parameters: object) -> None:
        tables = (
            source.sql(query, params={"tickers": batch, **parameters}).to_arrow_table() for batch in lists
        )
        first = next(tables)
        # Features hardly compress, and trying would take most of the time.
        with pq.ParquetWriter(
            file, first.schema, compression="none", use_dictionary=["ticker"], write_statistics=["ticker"]
        ) as writer:
            for table in chain([first], tables):
                writer.write_table(table, row_group_size=ROW_GROUP)

    writers = {"features": partial(write, rows), "targets": partial(write, TARGETS, horizons=list(horizons))}
    return FrozenRows(_store(workspace, source, writers, features))


def freeze_queries(
    workspace: Workspace,
    source: Connection,
    queries: Mapping[str, tuple[str, Mapping[str, object]]],
    features: Sequence[str],
) -> Path:
    """Write each query, with its parameters, to <name>.parquet."""

    def write(query: str, parameters: Mapping[str, object], file: Path) -> None:
        source.execute(f"copy ({query}) to {quote_text(file)}", parameters)

    return _store(
        workspace, source, {name: partial(write, *query) for name, query in queries.items()}, features
    )


def _store(
    workspace: Workspace,
    source: Connection,
    writers: Mapping[str, Callable[[Path], None]],
    features: Sequence[str],
) -> Path:
    """Have each writer write <name>.parquet, in a folder that is named by their content."""
    parent = workspace.frozen_rows("")
    parent.mkdir(exist_ok=True)
    digest = hashlib.sha256(repr(list(features)).encode())
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=parent) as scratch:
        unnamed = Path(scratch) / "rows"
        unnamed.mkdir()
        for name, write in writers.items():
            file = unnamed / f"{name}.parquet"
            write(file)
            content = source.execute("select sum(hash(t)) from read_parquet(?) as t", [str(file)]).fetchall()
            digest.update(repr(content).encode())
        folder = workspace.frozen_rows(digest.hexdigest()[:16])
        if not folder.exists():
            unnamed.rename(folder)
    return folder
