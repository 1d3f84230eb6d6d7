"""foldhouse refresh, and foldhouse serve"""

from typing import Annotated

import typer

from foldhouse.cli import study_options as option
from foldhouse.cli.console import print_lines, print_rows, workspace_of
from foldhouse.errors import FoldhouseError
from foldhouse.wording import some_of
from foldhouse.workspace import Workspace

RECORD = """
    select ticker, horizon, model, target_date, status, y_pred, n_scored, hit_rate, backtest_hit_rate
    from metrics.live_forecasts as new join metrics.live_record using (ticker, model, horizon)
    where run_id = ? and not new.is_baseline order by ticker, horizon, model
"""


def refresh(context: typer.Context, jobs: option.Jobs = None, assignments: option.Assignments = None) -> None:
    """Take in new bars, score the last forecasts and record the next ones. `serve` does this after each close."""
    from foldhouse.flows.refresh import refresh

    workspace = workspace_of(context)
    done = refresh(workspace, option.given_settings(context, "daily"))
    if done.run_id:
        _print_refresh(workspace, done.run_id)
    else:
        print("Nothing is new since the last refresh.")
    if done.stale:
        print_lines([f"No bar for the last close: {some_of(done.stale, 6)}"])
    if done.failures:
        raise FoldhouseError(
            f"{len(done.failures)} file(s) or request(s) failed, as said above. The rest was used."
        )


def serve(
    context: typer.Context,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65_535, help="For Prefect's UI. [default: 4200, or any that is free]"),
    ] = None,
) -> None:
    """Run the schedules of foldhouse.toml, and offer every study in Prefect's UI, until Ctrl-C."""
    from foldhouse.flows.serving import serving

    with serving(workspace_of(context), port) as served:
        print_rows(["deployment", "schedule", "next run"], served.timetable)
        print(f"\nPrefect's UI: {served.ui_address}", flush=True)
        served.run_until_stopped()


def _print_refresh(workspace: Workspace, run_id: str) -> None:
    from foldhouse.cli.summary import MOST_ROWS, print_caveats, print_notes
    from foldhouse.warehouse.store import connect

    with connect(workspace) as connection:
        result = connection.sql(RECORD, params=[run_id])
        columns, rows = result.columns, result.fetchall()
    print_caveats(workspace, run_id)
    if rows:
        print_rows(columns, rows[:MOST_ROWS])
    else:
        print("No forecast was new.")
    if len(rows) > MOST_ROWS:
        print(f"... and {len(rows) - MOST_ROWS:,} more rows in metrics.live_forecasts")
    print_notes(workspace, run_id)
