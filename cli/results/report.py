"""foldhouse report"""

import webbrowser
from pathlib import Path
from typing import Annotated

import typer

from foldhouse.cli.console import print_lines, print_rows, workspace_of
from foldhouse.errors import InputError
from foldhouse.workspace import Workspace


def report(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(metavar="[RUN]", help="A run's id, or the start of one. [default: the newest]"),
    ] = None,
    tickers: Annotated[
        list[str] | None, typer.Option("--ticker", help="Draw this ticker's own page. Repeatable.")
    ] = None,
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="RUN RUN", help="Show what differed in settings, data and results."),
    ] = None,
    show: Annotated[bool, typer.Option("--open", help="Open the page in a browser.")] = False,
    data_docs: Annotated[
        bool,
        typer.Option(
            "--data-docs", help="Also write Great Expectations' own pages, which load from the web."
        ),
    ] = False,
) -> Path:
    """Write a run's pages again, with no retraining."""
    from foldhouse.reports.run_list import write_run_list
    from foldhouse.warehouse.build.renewal import renew_views
    from foldhouse.warehouse.results.runs import find_run
    from foldhouse.warehouse.store import connect

    if compare and (name or tickers or data_docs):
        raise InputError("--compare takes two runs, and no other run, --ticker or --data-docs.")
    workspace = workspace_of(context)
    renew_views(workspace)
    with connect(workspace) as connection:
        run_ids = [find_run(connection, given).run_id for given in compare or (name,)]
    page = (
        _compare(workspace, *run_ids)
        if compare
        else _rewrite(workspace, run_ids[0], tickers or [], data_docs)
    )
    print(f"All runs: {write_run_list(workspace)}")
    if show and not webbrowser.open(page.as_uri()):
        print("No browser could be opened here. Open the file yourself.")
    return page


def _rewrite(workspace: Workspace, run_id: str, tickers: list[str], data_docs: bool) -> Path:
    from foldhouse.reports.quality import write_quality_report
    from foldhouse.reports.reader import reading
    from foldhouse.reports.run_report import write_run_report
    from foldhouse.settings.loading import load_settings

    with reading(workspace, run_id) as reader:
        if data_docs:
            from foldhouse.expectations.check import stored_checks
            from foldhouse.expectations.engine import write_data_docs

            folder = workspace.reports / run_id / "data_docs"
            write_data_docs(stored_checks(reader.warehouse, run_id), folder)
            print(f"Data Docs: {folder / 'index.html'}")
        page = write_run_report(workspace, reader, load_settings(workspace).reports.ticker_pages, tickers)
    print(f"Quality report: {write_quality_report(workspace, run_id)}")
    print(f"Report: {page}")
    return page


def _compare(workspace: Workspace, first: str, second: str) -> Path:
    from foldhouse.cli.studies.summary import MOST_ROWS
    from foldhouse.reports.comparison import write_comparison

    comparison = write_comparison(workspace, first, second)
    print_lines([f"{comparison.headline}.", comparison.changed, "", f"First:  {first}", f"Second: {second}"])
    if comparison.test and (rows := comparison.test.rows):
        print_rows([column.name for column in rows.columns], rows.cells[:MOST_ROWS])
        if len(rows.cells) > MOST_ROWS:
            print("... and more rows on the page")
    print(f"\nComparison: {comparison.page}")
    return comparison.page
