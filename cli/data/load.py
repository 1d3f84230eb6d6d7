"""foldhouse load"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import print_rows, workspace_of
from foldhouse.cli.data.file_options import (
    Columns,
    DateFormat,
    Decimal,
    Encoding,
    Exchange,
    Paths,
    Ticker,
    Timezone,
    Where,
    Wide,
)
from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.wording import some_of

if TYPE_CHECKING:
    from foldhouse.warehouse.ingest.ledger import Load

LISTED = 12

Replace = Annotated[bool, typer.Option("--replace", help="Drop each ticker's stored bars first.")]
ReplaceFactors = Annotated[bool, typer.Option("--replace", help="Drop each stored factor first.")]

app = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Load files or folders into the warehouse."
)


@app.command()
def prices(
    context: typer.Context,
    paths: Paths,
    ticker: Ticker = None,
    exchange: Exchange = None,
    replace: Replace = False,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    decimal: Decimal = None,
    column: Columns = None,
    timezone: Timezone = None,
    where: Where = None,
    wide: Wide = False,
) -> None:
    """Load daily bars."""
    from foldhouse.flows.load import load_prices

    options = ReadOptions.from_flags(encoding, date_format, decimal, column, timezone, where=where, wide=wide)
    finish(
        load_prices(workspace_of(context), paths, options, ticker=ticker, exchange=exchange, replace=replace)
    )


@app.command()
def minutes(
    context: typer.Context,
    paths: Paths,
    ticker: Ticker = None,
    exchange: Exchange = None,
    replace: Replace = False,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    decimal: Decimal = None,
    column: Columns = None,
    timezone: Timezone = None,
) -> None:
    """Load one-minute bars, from tables or Massive's saved JSON."""
    from foldhouse.flows.load import load_minutes

    options = ReadOptions.from_flags(encoding, date_format, decimal, column, timezone)
    finish(
        load_minutes(workspace_of(context), paths, options, ticker=ticker, exchange=exchange, replace=replace)
    )


@app.command()
def macro(
    context: typer.Context,
    paths: Paths,
    series: Annotated[
        str | None, typer.Option("--series", "--ticker", help="The series. [default: the column's header]")
    ] = None,
    replace: Annotated[bool, typer.Option("--replace", help="Drop each stored series first.")] = False,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    decimal: Decimal = None,
    column: Columns = None,
) -> None:
    """Load FRED files, and ALFRED files with vintages."""
    from foldhouse.flows.load import load_macro

    options = ReadOptions.from_flags(encoding, date_format, decimal, column)
    finish(load_macro(workspace_of(context), paths, options, series=series, replace=replace))


@app.command()
def universe(
    context: typer.Context,
    paths: Paths,
    replace: Annotated[bool, typer.Option("--replace", help="Drop the whole stored universe first.")] = False,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    column: Columns = None,
) -> None:
    """Load each ticker's days of membership: ticker, start, end, and perhaps sector, cik and delisting_return."""
    from foldhouse.flows.load import load_universe

    options = ReadOptions.from_flags(encoding, date_format, columns=column)
    finish(load_universe(workspace_of(context), paths, options, replace=replace))


@app.command()
def factors(
    context: typer.Context, paths: Paths, replace: ReplaceFactors = False, encoding: Encoding = "utf-8"
) -> None:
    """Load Fama-French factors: the daily and monthly CSVs and ZIPs of Kenneth French's data library."""
    from foldhouse.flows.load import load_factors

    options = ReadOptions.from_flags(encoding, None)
    finish(load_factors(workspace_of(context), paths, options.encoding, replace=replace))


@app.command()
def table(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="What to call it. Its features are NAME.COLUMN.")],
    paths: Paths,
    lag: Annotated[
        int | None,
        typer.Option(
            metavar="DAYS", help="Calendar days from a row's date to the first close that may use it."
        ),
    ] = None,
    max_age: Annotated[
        int | None,
        typer.Option(
            metavar="DAYS", help="How long a row is used. [default: twice the usual wait between rows]"
        ),
    ] = None,
    ticker: Annotated[
        str | None, typer.Option(help="The stock that a file with no ticker column is about.")
    ] = None,
    wide: Annotated[bool, typer.Option("--wide", help="Every column of values is one ticker's.")] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Drop the stored table first.")] = False,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    decimal: Decimal = None,
    column: Columns = None,
    timezone: Timezone = None,
    where: Where = None,
) -> None:
    """Load your own data, by ticker, by CIK or for the whole market, with known_at or with a date and --lag."""
    from foldhouse.flows.load import load_table

    options = ReadOptions.from_flags(encoding, date_format, decimal, column, timezone, where=where, wide=wide)
    workspace = workspace_of(context)
    finish(
        load_table(workspace, name, paths, options, lag=lag, max_age=max_age, ticker=ticker, replace=replace)
    )


def finish(load: Load) -> None:
    """Print what a load did, and fail if any file was refused."""
    print_load(load)
    raise_if_refused(load)


def raise_if_refused(load: Load) -> None:
    if load.errors:
        raise InputError("\n".join([f"{len(load.errors)} refused, and the rest loaded:", *load.errors]))


def print_load(load: Load) -> None:
    done = [entry for entry in load.entries if not entry.error]
    rows: list[list[object]] = [
        [e.subject, e.added, e.replaced, e.unchanged, e.first_date, e.last_date] for e in done[:LISTED]
    ]
    if len(done) > 1:
        totals = [sum(getattr(entry, name) for entry in done) for name in ("added", "replaced", "unchanged")]
        rows.append([f"all {len(done)}", *totals, None, None])
    if rows:
        print_rows([load.kind, "added", "replaced", "unchanged", "first", "last"], rows)
    for remark in remarks_on(load):
        print(remark, file=sys.stderr)
    if load.report:
        print(f"Report: {load.report}\nTo take it back: foldhouse undo {load.load_id}", file=sys.stderr)
    else:
        print("Nothing changed, so the warehouse was not written.", file=sys.stderr)


def remarks_on(load: Load) -> list[str]:
    subjects: dict[str, list[str]] = {}
    for entry in load.entries:
        if entry.note and not entry.error:
            subjects.setdefault(entry.note, []).append(str(entry.subject))
    remarks = [f"{some_of(subjects[note], 6)}: {note}" for note in list(subjects)[:LISTED]]
    remarks += [move.message for move in load.doubtful[:LISTED]]
    if more := len(load.doubtful[LISTED:]):
        remarks.append(f"... and {more:,} more doubtful moves in the report.")
    return remarks
