"""foldhouse refresh, and foldhouse serve"""

import sys
from typing import Annotated

import typer

from foldhouse.cli.console import print_lines, print_rows, workspace_of
from foldhouse.cli.studies import options
from foldhouse.errors import FoldhouseError
from foldhouse.wording import some_of


def refresh(
    context: typer.Context, jobs: options.Jobs = None, assignments: options.Assignments = None
) -> None:
    """Take in new bars, score the last forecasts and record the next ones. `serve` does this after each close."""
    from foldhouse.cli.studies.summary import print_run
    from foldhouse.flows.refresh import refresh

    workspace = workspace_of(context)
    done = refresh(workspace, options.given_settings(context, "daily"))
    if done.run_id:
        print_run(workspace, done.run_id)
    elif not done.failures:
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
    from foldhouse.flows.serve.serving import serving

    with serving(workspace_of(context), port) as served:
        print_rows(["deployment", "schedule", "next run"], served.timetable)
        lines = [f"\nPrefect's UI: {served.ui_address}"]
        if server := served.own_server:
            shown = f" {server.password}, which is" if sys.stdout.isatty() else ""  # never into a log
            lines.append(f"Its password is{shown} in {server.password_file}")
        print(*lines, sep="\n", flush=True)
        served.run_until_stopped()
