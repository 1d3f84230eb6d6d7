"""What a run prints as it ends. Every figure comes from a view."""

from foldhouse.cli.console import print_lines, print_rows
from foldhouse.warehouse.evaluation.verdicts import verdict_lines
from foldhouse.warehouse.notes import notes_of
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

MOST_ROWS = 60
MOST_NOTES = 12
COLUMNS = "n, hit_rate, majority_rate, pt_p, r2_oos, rmse_bps, dm_p"


def print_daily_run(workspace: Workspace, run_id: str) -> None:
    with connect(workspace) as connection:
        result = connection.execute(
            f"select ticker, horizon, model, {COLUMNS} from metrics.model_comparison "
            "where run_id = $1 and seed = (select seed from results.runs where run_id = $1) and fold_offset = 0 "
            "order by ticker, horizon, r2_oos desc, model",
            [run_id],
        )
        columns, rows = [column[0] for column in result.description], result.fetchall()
    print_caveats(workspace, run_id)
    print_rows(columns, rows[:MOST_ROWS])
    if len(rows) > MOST_ROWS:
        print(f"... and {len(rows) - MOST_ROWS:,} more rows in metrics.model_comparison")
    _print_price_errors(workspace, run_id)
    print_notes(workspace, run_id)
    print_verdicts(workspace, run_id)


def _print_price_errors(workspace: Workspace, run_id: str) -> None:
    with connect(workspace) as connection:
        target = "select settings ->> 'target' from results.runs where run_id = ?"
        if connection.execute(target, [run_id]).fetchall() != [("price",)]:
            return
        columns = ["ticker", "horizon", "model", "r2", "naive_r2", "rmse", "naive_rmse"]
        rows = connection.execute(
            f"select {', '.join(columns)} from metrics.price_errors where run_id = ? order by ticker, horizon, rmse",
            [run_id],
        ).fetchall()
    print('\nOn the price itself, beside "tomorrow equals today" (naive):')
    print_rows(columns, rows[:MOST_ROWS])


def print_verdicts(workspace: Workspace, run_id: str) -> None:
    with connect(workspace) as connection:
        print()
        print_lines(verdict_lines(connection, run_id))


def print_caveats(workspace: Workspace, run_id: str) -> None:
    """The run's heading, and what a reader must know before its first figure."""
    with connect(workspace) as connection:
        [(preset, leaky, simulated)] = connection.execute(
            "select preset, leaky, simulated from results.runs where run_id = ?", [run_id]
        ).fetchall()
    print(f"\nRun {run_id}, {preset} preset{', on SIMULATED data' if simulated else ''}")
    if preset == "quick":
        print("The quick preset uses few folds and small models. It is a first look, not a result.")
    if leaky:
        print("LEAKY: this protocol reproduces a known look-ahead, so it gets no verdict.")


def print_notes(workspace: Workspace, run_id: str) -> None:
    with connect(workspace) as connection:
        notes = notes_of(connection, run_id)
    print()
    for note in notes[:MOST_NOTES]:
        print(f"Note: {note}")
    if len(notes) > MOST_NOTES:
        print(f"... and {len(notes) - MOST_NOTES:,} more notes in the quality report")
    print(f"Quality report: {workspace.reports / run_id / 'quality.html'}")
    if (report := workspace.reports / run_id / "index.html").exists():
        print(f"Report: {report}")
