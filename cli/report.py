"""foldhouse report"""

from typing import Annotated

import typer

from foldhouse.cli.console import workspace_of


def report(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[RUN]", help="A run's id. [default: the newest]")
    ] = None,
    data_docs: Annotated[
        bool,
        typer.Option(
            "--data-docs", help="Also write Great Expectations' own pages, which load from the web."
        ),
    ] = False,
) -> None:
    """Write a run's pages again, with no retraining."""
    from foldhouse.reports.quality import write_quality_report
    from foldhouse.warehouse.runs import find_run
    from foldhouse.warehouse.store import connect

    workspace = workspace_of(context)
    with connect(workspace) as connection:
        run_id = find_run(connection, name).run_id
        print(f"Quality report: {write_quality_report(workspace, run_id)}")
        if data_docs:
            from foldhouse.expectations.gate import judge, stored_checks

            folder = workspace.reports / run_id / "data_docs"
            judge(stored_checks(connection, run_id), data_docs=folder)
            print(f"Data Docs: {folder / 'index.html'}")
