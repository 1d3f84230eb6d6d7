"""The record of a run, and its result tables."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import distributions, version
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from foldhouse.errors import InputError
from foldhouse.settings.section import StudySettings
from foldhouse.warehouse.results.blocks import insert
from foldhouse.warehouse.store import Connection, quote_text
from foldhouse.workspace import new_id

if TYPE_CHECKING:
    import pyarrow as pa

Status = Literal["running", "finished", "stopped", "failed", "interrupted", "pruned"]
LIBRARIES = ("foldhouse", "duckdb", "dbt-core", "numpy", "scipy", "scikit-learn", "torch", "optuna")


@dataclass(frozen=True)
class Note:
    ticker: str | None
    kind: str
    message: str


@dataclass
class RunRecord:
    study: str
    settings: StudySettings
    run_id: str = field(default_factory=new_id)
    started_at: datetime = field(default_factory=lambda: datetime.now(UTC))
    leaky: bool = False
    simulated: bool = False
    survivor_biased: bool = False
    data_fingerprint: str | None = None
    notes: list[Note] = field(default_factory=list)


def run_row(run: RunRecord, status: Status) -> dict[str, object]:
    return {
        "study": run.study,
        "status": status,
        "leaky": run.leaky,
        "simulated": run.simulated,
        "survivor_biased": run.survivor_biased,
        "preset": run.settings.preset,
        "seed": run.settings.seed,
        "settings": run.settings.model_dump_json(),
        "data_fingerprint": run.data_fingerprint,
        "versions": json.dumps(library_versions()),
        "started_at": run.started_at,
        "finished_at": None if status == "running" else datetime.now(UTC),
    }


def save_run(connection: Connection, run: RunRecord, status: Status) -> None:
    replace_rows(connection, "results.runs", run.run_id, [run_row(run, status)])
    replace_rows(connection, "results.notes", run.run_id, [vars(note) for note in run.notes])


def replace_rows(connection: Connection, table: str, run_id: str, rows: Sequence[dict[str, object]]) -> None:
    import pyarrow as pa  # commands that only read a run do without it

    connection.execute(f"delete from {table} where run_id = ?", [run_id])
    if rows:
        insert_rows(connection, table, run_id, pa.Table.from_pylist(rows))


def insert_rows(connection: Connection, table: str, run_id: str, rows: pa.Table) -> None:
    """Columns are matched by name, and the table's types and NOT NULLs are the schema that they must meet."""
    connection.register("new_rows", rows)
    insert(connection, table, f"select {quote_text(run_id)} as run_id, * from new_rows")
    connection.unregister("new_rows")


def write_part(folder: Path, table: str, rows: pa.Table, part: int = 0) -> None:
    """Leave rows of results.<table> for `insert_parts`."""
    import pyarrow.parquet as pq

    if len(rows):
        (folder / table).mkdir(exist_ok=True)
        pq.write_table(rows, folder / table / f"{part:06}.parquet")


def insert_parts(connection: Connection, run_id: str, folder: Path) -> None:
    """Store each `<table>/<part>.parquet` under `folder` in results.<table>."""
    for table in sorted(folder.iterdir()):
        parts = ", ".join(map(quote_text, sorted(table.iterdir())))
        rows = f"select {quote_text(run_id)} as run_id, * from read_parquet([{parts}], union_by_name = true)"
        insert(connection, f"results.{table.name}", rows)


def mark_tries(connection: Connection, run_id: str, forecasts: str) -> None:
    """Add a hash of each model's rows in results.<forecasts> to its configuration: other forecasts are another try."""
    rows = f"select model, sum(hash(t)) as content from (select * exclude (run_id) from results.{forecasts} "
    connection.execute(
        f"update results.models set configuration = configuration || ' ' || made.content "
        f"from ({rows} where run_id = $run_id) as t group by model) as made "
        "where models.run_id = $run_id and models.model = made.model",
        {"run_id": run_id},
    )


@dataclass(frozen=True)
class StoredRun:
    """A row of results.runs. `settings` and `versions` are JSON."""

    run_id: str
    study: str
    status: Status
    leaky: bool
    simulated: bool
    survivor_biased: bool
    preset: str
    seed: int
    settings: str
    versions: str
    data_fingerprint: str | None
    started_at: datetime

    @property
    def shown_as(self) -> str:
        """Its study; for a scored file that other views than the daily ones judge, such as `score search`."""
        views = json.loads(self.settings).get("shown_as", "daily")
        return self.study if views == "daily" else f"{self.study} {views}"

    @property
    def has_results(self) -> bool:
        return self.status == "finished" and self.study != "build"


def stored_run(connection: Connection, run_id: str) -> StoredRun:
    columns = ", ".join(column.name for column in fields(StoredRun))
    [row] = connection.execute(f"select {columns} from results.runs where run_id = ?", [run_id]).fetchall()
    return StoredRun(*row)


def find_run(connection: Connection, name: str | None = None) -> StoredRun:
    """The run whose id is or begins with `name`; with no name, or `latest`, the newest."""
    newest = name in (None, "latest")
    rows = connection.execute(
        "select run_id from results.runs where starts_with(run_id, ?) order by run_id desc",
        ["" if newest else name],
    ).fetchall()
    if not rows or (len(rows) > 1 and not newest):
        problem = "There is no run yet" if newest else f"{len(rows) or 'No'} runs match {name}"
        raise InputError(f'{problem}. List them with: foldhouse sql "from results.runs"')
    return stored_run(connection, rows[0][0])


@cache
def library_versions() -> dict[str, str]:
    # XGBoost goes by two names.
    boosters = {d.name: d.version for name in ("xgboost", "xgboost-cpu") for d in distributions(name=name)}
    return {name: version(name) for name in LIBRARIES} | boosters
