"""The live record cannot be made again, so what each run adds to it is also a Parquet file of its own."""

import logging
from pathlib import Path
from typing import NamedTuple

import duckdb

from foldhouse.warehouse.db.copies import sync
from foldhouse.warehouse.db.database import Connection, quote_text

log = logging.getLogger(__name__)


class Record(NamedTuple):
    table: str
    key: str  # what is recorded only once
    ending: str  # of its files' names, after the run's id


FORECASTS = Record("results.live_forecasts", "ticker, model, horizon, target_date", ".parquet")
RANKINGS = Record("results.live_rankings", "model, rebalance, decision_date, simulated", ".rankings.parquet")


def take_back(connection: Connection, folder: Path) -> None:
    """Add to a draft what only the files still hold, oldest first."""
    stored = _stored_files(connection)
    for file in sorted(file for file in folder.glob("*.parquet") if file.name not in stored):
        record = RANKINGS if file.name.endswith(RANKINGS.ending) else FORECASTS
        try:
            connection.execute(
                f"insert into {record.table} by name from read_parquet($1) "
                f"anti join {record.table} using ({record.key})",
                [str(file)],
            )
        except duckdb.Error as error:
            log.warning("%s is not part of a live record: %s", file, str(error).splitlines()[0])


def write_missing(connection: Connection, folder: Path, scratch: Path) -> list[Path]:
    """Write into `scratch` the files that `folder` lacks."""
    missing = {
        scratch / name: rows
        for name, rows in _stored_files(connection).items()
        if not (folder / name).exists()
    }
    for file, rows in missing.items():
        connection.execute(f"copy ({rows}) to {quote_text(file)}")
    return list(missing)


def keep(files: list[Path], folder: Path) -> None:
    for file in files:
        folder.mkdir(exist_ok=True)
        partial = folder / f"{file.name}.part"
        partial.write_bytes(file.read_bytes())
        sync(partial)
        partial.replace(folder / file.name)


def _stored_files(connection: Connection) -> dict[str, str]:
    """The name of each file that the warehouse can fill, and the query of its rows."""
    return {
        run_id + record.ending: f"from {record.table} where run_id = {quote_text(run_id)}"
        for record in (FORECASTS, RANKINGS)
        for (run_id,) in connection.sql(f"select distinct run_id from {record.table}").fetchall()
    }
