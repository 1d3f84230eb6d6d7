"""quality.html: what a run checked, what failed, and what changed since the run before."""

import json
import tomllib
from pathlib import Path
from typing import Any

from foldhouse.reports.gate import stored_cause_of_stop
from foldhouse.reports.notes import grouped
from foldhouse.reports.pages import SQL, records, write_page
from foldhouse.warehouse.results.notes import findings_of, notes_of
from foldhouse.warehouse.results.runs import stored_run
from foldhouse.warehouse.store import Connection, connect
from foldhouse.workspace import Workspace

RULES = tomllib.loads(Path(__file__).with_name("checks.toml").read_text(encoding="utf-8"))


def check_totals(connection: Connection, run_id: str) -> list[dict[str, Any]]:
    """A row for each kind of check, with the failures first."""
    totals = records(SQL.run(connection, "check_totals", run=run_id))
    return [total | {"rule": RULES.get(total["check_name"], "")} for total in totals]


def write_quality_report(workspace: Workspace, run_id: str) -> Path:
    with connect(workspace) as connection:
        run = stored_run(connection, run_id)
        query = "from quality.checks where run_id = ? order by first_failure, subject"
        checks = records(connection.execute(query, [run_id]))
        [(previous,)] = connection.execute(
            "select max(run_id) from results.runs where study = ? and run_id < ?", [run.study, run_id]
        ).fetchall()
        changes = records(SQL.run(connection, "check_changes", run=run_id, previous=previous))
        findings, notes = findings_of(connection, run_id), grouped(notes_of(connection, run_id))
        cause = stored_cause_of_stop(connection, run_id)
        totals = check_totals(connection, run_id)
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
        cause=cause,
        has_report=(workspace.reports / run_id / "index.html").exists(),
        findings=findings,
        notes=notes,
        previous=previous,
        changes=changes,
        rules=RULES,
    )
