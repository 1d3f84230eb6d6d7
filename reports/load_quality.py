"""quality.html for a load or a fetch: what came in, what changed, and what looks wrong."""

from collections.abc import Sequence
from pathlib import Path

from foldhouse.reports.pages import SQL, records, write_page
from foldhouse.warehouse.ingest.bars.moves import macro_sql
from foldhouse.warehouse.ingest.ledger import DoubtfulMove
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

TABLES = {
    "prices": "raw.daily_bars",
    "minutes": "raw.minute_bars",
    "macro": "raw.macro_values",
    "factors": "raw.factor_returns",
}
CHANGES = ("subject", "added", "replaced", "unchanged", "rows_before", "first_date", "last_date", "source")
# Each query, and the arguments of the dbt macro that stands for its $fault.
SUSPECT_QUERIES = {
    "prices": (
        "loads/suspect_daily_bars",
        {"is_closed_day": "on_calendar and closes_at is null", "open": "nullif(open, 0)"},
    ),
    "minutes": ("loads/suspect_minute_bars", {"most_overshoot": "0.001"}),
}


def write_load_report(
    workspace: Workspace, load_id: str, kind: str, doubtful: Sequence[DoubtfulMove] = ()
) -> Path:
    with connect(workspace) as connection:
        entries = records(connection.execute("from meta.loads where load_id = ?", [load_id]))
        [(previous,)] = connection.execute(
            "select max(load_id) from meta.loads where kind = ? and load_id < ?", [kind, load_id]
        ).fetchall()
        samples, suspects, conflicts = [], None, []
        if kind in TABLES:
            query = f"select * exclude (load_id) from {TABLES[kind]} where load_id = ? limit 5"
            samples = records(connection.execute(query, [load_id]))
        if kind in SUSPECT_QUERIES:
            name, arguments = SUSPECT_QUERIES[kind]
            query = SQL.text(name).replace("$fault", macro_sql("single_bar_fault", **arguments))
            suspects = records(connection.execute(query, {"load": load_id}))
        if kind == "prices":
            conflicts = records(SQL.run(connection, "loads/conflicts", load=load_id))
    loaded = [entry for entry in entries if not entry["error"]]
    return write_page(
        workspace.reports / load_id / "quality.html",
        "load_quality.html",
        load_id=load_id,
        kind=kind,
        loaded=loaded,
        changes=[{name: entry[name] for name in CHANGES} for entry in loaded],
        errors=[entry["error"] for entry in entries if entry["error"]],
        previous=previous,
        doubtful=doubtful,
        samples=samples,
        suspects=suspects,
        conflicts=conflicts,
    )
