"""foldhouse status"""

import shutil
from typing import TYPE_CHECKING, Any

import typer

from foldhouse.cli.console import megabytes, print_lines, print_rows, workspace_of
from foldhouse.wording import counted, some_of
from foldhouse.workspace import Workspace, bytes_in

if TYPE_CHECKING:
    from foldhouse.warehouse.results.status import Outcome
    from foldhouse.warehouse.store import Connection

LAST_RUNS, LAST_FAILURES, LONGEST_REASON = 8, 5, 300


def status(context: typer.Context) -> list[Any]:
    """Show how fresh the data is, the last runs, their failures and the disk in use."""
    from foldhouse.warehouse.db import journal
    from foldhouse.warehouse.results.status import live_summary, outcomes
    from foldhouse.warehouse.store import connect

    workspace = workspace_of(context)
    # Read first: a run that ends in between is then found in the warehouse.
    under_way = journal.entries(workspace)
    with connect(workspace) as connection:
        print_lines([f"Workspace {workspace.root}", ""])
        _print_freshness(connection)
        if waiting := workspace.inbox_files():
            print_lines([f"In the inbox, not loaded: {some_of([file.name for file in waiting], 6)}"])
        for kind, count, late, newest in live_summary(connection):
            print(f"Live record: {counted(count, kind)}, {late:,} of them late, the newest for {newest}")
        _print_runs(runs := outcomes(connection, under_way))
    _print_disk_use(workspace)
    return runs


def _print_freshness(connection: Connection) -> None:
    from foldhouse.warehouse.results.freshness import newest_bars, newest_of_the_rest

    bars = newest_bars(connection)
    daily = [("daily bars", len(bars), max(bar.day for bar in bars))] if bars else []
    print_rows(["data", "series", "newest"], [*daily, *newest_of_the_rest(connection)])
    if stale := sorted((bar for bar in bars if bar.days_behind), key=lambda bar: -(bar.days_behind or 0)):
        names = some_of([f"{bar.ticker} ({bar.days_behind:,})" for bar in stale], 6)
        print_lines([f"Trading days behind the last close: {names}"])
    elif any(bar.days_behind == 0 for bar in bars):
        print("Every ticker with a calendar has the bar of its last close.")


def _print_runs(runs: list[Outcome]) -> None:
    if not runs:
        print("\nThere is no run yet.")
        return
    print()
    rows = [(run.run_id, run.study, run.status, run.seconds) for run in runs[:LAST_RUNS]]
    print_rows(["run", "study", "status", "seconds"], rows)
    failures = [run for run in runs if run.status in ("stopped", "failed", "interrupted")]
    print(f"\n{len(failures):,} of {len(runs):,} runs did not finish{'. The newest:' if failures else '.'}")
    for run in failures[:LAST_FAILURES]:
        reason = " ".join(
            (run.reason or "Run it again, and it goes on from the folds that were done.").split()
        )
        cut = reason if len(reason) <= LONGEST_REASON else f"{reason[:LONGEST_REASON]} ..."
        print_lines([f"{run.run_id} {run.study}, {run.status}: {cut}"])


def _print_disk_use(workspace: Workspace) -> None:
    from foldhouse.warehouse.db.copies import Copies

    sizes = {path.name: bytes_in(path) for path in sorted(workspace.root.iterdir())}
    rows = [(name, megabytes(size)) for name, size in sizes.items() if size >= 50_000]
    free = shutil.disk_usage(workspace.root).free
    print()
    print_rows(
        ["disk", "size"], [*rows, ("in all", megabytes(sum(sizes.values()))), ("free", megabytes(free))]
    )
    if not Copies.of(workspace).has_spare:
        print("The warehouse has no spare copy. Keep one with `foldhouse backup PATH`.")
