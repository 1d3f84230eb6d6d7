"""foldhouse load sec, load fundamentals and fetch sec"""

import sys
from pathlib import Path
from typing import Annotated

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.cli.data import fetch
from foldhouse.cli.data.file_options import Columns, DateFormat, Decimal, Encoding, Paths
from foldhouse.cli.data.load import finish
from foldhouse.warehouse.ingest.tables.options import ReadOptions

SecFiles = Annotated[
    list[Path],
    typer.Argument(help="Quarterly ZIPs, companyfacts, submissions and company_tickers JSON, or folders."),
]


def load_sec(context: typer.Context, paths: SecFiles) -> None:
    """Load the SEC's own files."""
    from foldhouse.flows import sec

    finish(sec.load_sec(workspace_of(context), paths))


def load_fundamentals(
    context: typer.Context,
    paths: Paths,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    decimal: Decimal = None,
    column: Columns = None,
) -> None:
    """Load a long table of cik, sic, period_end, filed, metric and value, or a table of cik and name."""
    from foldhouse.flows import sec

    options = ReadOptions.from_flags(encoding, date_format, decimal, column)
    finish(sec.load_fundamentals(workspace_of(context), paths, options))


def fetch_sec(
    context: typer.Context,
    start: Annotated[str | None, typer.Option(metavar="2015q1", help="[default: 2009q2]")] = None,
    end: Annotated[str | None, typer.Option(metavar="2020q4", help="[default: the last finished]")] = None,
    user_agent: Annotated[
        str | None, typer.Option(metavar='"NAME EMAIL"', help="Who is asking. The SEC requires it.")
    ] = None,
) -> None:
    """Quarterly data sets from the SEC: download and load those that the warehouse lacks."""
    from foldhouse.flows import sec
    from foldhouse.settings.loading import load_settings

    workspace = workspace_of(context)
    settings = load_settings(workspace, "services", {"sec_user_agent": user_agent}).services
    if not settings.sec_user_agent and sys.stdin.isatty():
        answer = typer.prompt("The SEC requires your name and email address", err=True)
        settings = settings.model_copy(update={"sec_user_agent": answer.strip()})
    if load := sec.fetch_sec(workspace, settings, start, end):
        fetch.finish(load)
    else:
        print("The warehouse has every quarter that the SEC has posted.")
