"""quality.html: what a run checked, what failed, and what changed since the run before."""

import json
import tomllib
from pathlib import Path
from typing import Any

from foldhouse.reports.pages import records, write_page
from foldhouse.warehouse.notes import notes_of
from foldhouse.warehouse.store import Connection, connect
from foldhouse.workspace import Workspace

FOLDER = Path(__file__).parent


def check_totals(connection: Connection, run_id: str) -> list[dict[str, Any]]:
    return records(connection, (FOLDER / "sql" / "check_totals.sql").read_text(encoding="utf-8"), run_id)


def write_quality_report(workspace: Workspace, run_id: str) -> Path:
    with connect(workspace) as connection:
        [run] = records(connection, "from results.runs where run_id = ?", run_id)
        checks = records(
            connection, "from quality.checks where run_id = ? order by first_failure, subject", run_id
        )
        [(previous,)] = connection.execute(
            "select max(run_id) from results.runs where study = ? and run_id < ?", [run["study"], run_id]
        ).fetchall()
        changes = records(
            connection, (FOLDER / "sql" / "check_changes.sql").read_text(encoding="utf-8"), run_id, previous
        )
        notes, totals = notes_of(connection, run_id), check_totals(connection, run_id)
    for check in checks:
        check["samples"] = json.loads(check["samples"] or "[]")
    failed = {
        kind: [check for check in checks if not check["passed"] and check["on_failure"] == kind]
        for kind in ("stop", "declared", "report")
    }
    return write_page(
        workspace.reports / run_id / "quality.html",
        "quality.html",
        run=run,
        checks=checks,
        totals=totals,
        failed=failed,
        notes=notes,
        previous=previous,
        changes=changes,
        rules=tomllib.loads((FOLDER / "checks.toml").read_text(encoding="utf-8")),
    )
