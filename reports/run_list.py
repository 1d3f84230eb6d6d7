"""reports/index.html: every run, comparison and load, newest first. It leads to every other page."""

from pathlib import Path

from foldhouse.reports.pages import SQL, records, write_page
from foldhouse.warehouse.results.notes import LEFT_OUT
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

# The list reads each verdict from beside its page, and judges no run again. A change in the rules of verdicts needs
# a new name here, so that the list shows none from earlier rules.
HEADLINE_FILE = "headline.txt"
COMPARISONS = "comparisons"


def write_run_list(workspace: Workspace) -> Path:
    with connect(workspace) as connection:
        runs = records(SQL.run(connection, "run_list", left_out=list(LEFT_OUT)))
        ledger = {load["load_id"]: load for load in records(SQL.run(connection, "load_list"))}
    reports = workspace.reports
    for run in runs:
        folder = reports / run["run_id"]
        run["headline"] = headline_of(workspace, run["run_id"])
        run["pages"] = [page for page in ("index.html", "quality.html") if (folder / page).exists()]
    # The page of a load that was undone is still there, though the ledger no longer has it.
    others = {page.parent.name for page in reports.glob("*/quality.html")} - {run["run_id"] for run in runs}
    comparisons = sorted((reports / COMPARISONS).glob("*.html"), reverse=True)
    return write_page(
        reports / "index.html",
        "runs.html",
        runs=runs,
        loads={name: ledger.get(name) for name in sorted(others, reverse=True)},
        comparisons={page.name: _text(page.with_suffix(".txt")) for page in comparisons},
    )


def headline_of(workspace: Workspace, run_id: str) -> str:
    """Empty if the run's page was not drawn."""
    return _text(workspace.reports / run_id / HEADLINE_FILE)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8").strip() if file.exists() else ""
