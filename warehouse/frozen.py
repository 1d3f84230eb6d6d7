"""A run's rows as Parquet. Training reads only these, holds no lock, and can be repeated later."""

import hashlib
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from foldhouse.errors import InputError
from foldhouse.warehouse.queries import Queries
from foldhouse.warehouse.store import Connection, open_database, quote_name, quote_text
from foldhouse.workspace import Workspace

TARGETS = Queries.beside(__file__).text("frozen_targets")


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
        """Features and targets, in the order of ticker and date."""
        query = "from read_parquet($file) where ticker between $first and $last order by ticker, feature_date"
        span = {"first": min(tickers), "last": max(tickers)}
        return self._read(query, "features", **span), self._read(query, "targets", **span)

    def table(self, name: str) -> pd.DataFrame:
        return self._read("from read_parquet($file)", name)

    def _read(self, query: str, name: str, **parameters: str) -> pd.DataFrame:
        file = self.folder / f"{name}.parquet"
        if not file.exists():
            raise InputError(f"The run's frozen rows are gone from {self.folder}.")
        with open_database() as connection:
            return connection.execute(query, {"file": str(file), **parameters}).df()


def freeze(
    workspace: Workspace,
    source: Connection,
    tickers: Sequence[str],
    features: Sequence[str],
    horizons: Sequence[int],
) -> FrozenRows:
    """Only the named features are written. `close` among them is the adjusted close, for the price target."""
    columns = ", ".join("bars.close" if name == "close" else f"daily.{quote_name(name)}" for name in features)
    queries: dict[str, tuple[str, Mapping[str, object]]] = {
        "features": (
            f"select daily.ticker, daily.feature_date, {columns} from features.daily "
            "join staging.daily_bars as bars on daily.ticker = bars.ticker and daily.feature_date = bars.date "
            "where daily.ticker in (select unnest($tickers)) order by daily.ticker, daily.feature_date",
            {"tickers": list(tickers)},
        ),
        "targets": (TARGETS, {"tickers": list(tickers), "horizons": list(horizons)}),
    }
    return FrozenRows(freeze_queries(workspace, source, queries, features))


def freeze_queries(
    workspace: Workspace,
    source: Connection,
    queries: Mapping[str, tuple[str, Mapping[str, object]]],
    features: Sequence[str],
) -> Path:
    """Write each query, with its parameters, to <name>.parquet in a folder that is named by their content."""
    parent = workspace.frozen_rows("")
    parent.mkdir(exist_ok=True)
    digest = hashlib.sha256(repr(list(features)).encode())
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=parent) as scratch:
        partial = Path(scratch) / "rows"
        partial.mkdir()
        for name, (query, parameters) in queries.items():
            file = partial / f"{name}.parquet"
            source.execute(f"copy ({query}) to {quote_text(file)}", parameters)
            content = source.execute("select sum(hash(t)) from read_parquet(?) as t", [str(file)]).fetchall()
            digest.update(repr(content).encode())
        folder = workspace.frozen_rows(digest.hexdigest()[:16])
        if not folder.exists():
            partial.rename(folder)
    return folder
