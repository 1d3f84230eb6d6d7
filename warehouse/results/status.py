"""How the runs stand now. Nothing is written, and no query binds a parameter, which would import pandas."""

from dataclasses import dataclass, replace

from foldhouse.warehouse.db import journal
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection

SQL = Queries.beside(__file__)


@dataclass(frozen=True)
class Outcome:
    run_id: str
    study: str
    status: str
    seconds: int | None = None
    reason: str | None = None


def outcomes(connection: Connection, under_way: list[journal.Entry]) -> list[Outcome]:
    """Every run, newest first. A killed one is interrupted, though the warehouse learns that at its next write."""
    known = {
        entry.row["run_id"]: Outcome(entry.row["run_id"], entry.row["study"], "running")
        for entry in under_way
    }
    known |= {row[0]: Outcome(*row) for row in connection.sql(SQL.text("run_outcomes")).fetchall()}
    alive = {entry.row["run_id"] for entry in under_way if entry.is_alive}
    return [
        replace(run, status="interrupted") if run.status == "running" and run_id not in alive else run
        for run_id, run in sorted(known.items(), reverse=True)
    ]


def live_summary(connection: Connection) -> list[tuple[str, int, int, object]]:
    """For forecasts and for lists: how many are on record, how many of them are late, and the day of the newest."""
    queries = [
        "select 'forecast', count(*), count(*) filter (recorded_at >= due_at), max(target_date) "
        "from results.live_forecasts where not is_baseline"
    ]
    # An older warehouse gets this table only when it is next written.
    if connection.sql("from duckdb_tables() where table_name = 'live_rankings'").fetchall():
        queries.append(
            "select 'list', count(*), count(*) filter (recorded_at >= due_at), max(decision_date) "
            "from (select distinct run_id, model, recorded_at, due_at, decision_date from results.live_rankings)"
        )
    return [row for query in queries for row in connection.sql(query).fetchall() if row[1]]
