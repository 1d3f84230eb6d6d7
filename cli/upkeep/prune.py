"""foldhouse prune"""

from typing import Annotated

import typer

from foldhouse.cli.console import megabytes, print_rows, workspace_of


def prune(
    context: typer.Context,
    days: Annotated[
        int, typer.Option("--older-than", min=0, max=36_500, metavar="DAYS", help="0 removes them all.")
    ] = 30,
    runs: Annotated[
        list[str] | None,
        typer.Option("--run", metavar="RUN", help="Also remove this run's results, for good. Repeatable."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Say what would go, and remove nothing.")
    ] = False,
) -> None:
    """Remove old caches and reports, and the results of the runs that you name."""
    from foldhouse.flows.prune import prune

    pruned = prune(workspace_of(context), days, runs or (), dry_run)
    heading = "would free" if dry_run else "freed"
    print_rows(["kind", heading], [(kind, megabytes(size)) for kind, size in pruned.freed.items()])
    for run_id in pruned.run_ids:
        print(
            f"{'Would remove' if dry_run else 'Removed'} the results of {run_id}. It still counts as a trial."
        )
