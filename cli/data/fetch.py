"""foldhouse fetch"""

import re
from datetime import date, datetime
from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.cli.data.file_options import Exchange
from foldhouse.cli.data.load import ReplaceFactors, print_load
from foldhouse.errors import FoldhouseError, InputError
from foldhouse.warehouse.ingest.services import FRED, MASSIVE, YAHOO
from foldhouse.workspace import Workspace

if TYPE_CHECKING:
    from foldhouse.settings.services import ServicesSettings
    from foldhouse.warehouse.ingest.ledger import Load

# A name goes into an address.

Names = Annotated[
    list[str] | None, typer.Argument(help="[default: those fetched before]", show_default=False)
]
MoreNames = Annotated[list[str] | None, typer.Option("--ticker", help="The same as an argument. Repeatable.")]
Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], metavar="YYYY-MM-DD")]

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Fetch what is new from a service.")


@app.command()
def prices(
    context: typer.Context,
    tickers: Names = None,
    more: MoreNames = None,
    start: Day = None,
    exchange: Exchange = None,
) -> None:
    """Daily bars from Yahoo: the whole history at first, unless --start is given."""
    from foldhouse.flows.fetch import fetch_prices, symbols_to_fetch
    from foldhouse.warehouse.calendars import exchange_code

    workspace = workspace_of(context)
    names = symbols_to_fetch(workspace, YAHOO, [*(tickers or []), *(more or [])])
    first, _ = _span(start, None)
    finish(fetch_prices(workspace, names, _settings(workspace), first, exchange and exchange_code(exchange)))


@app.command()
def macro(
    context: typer.Context,
    series: Names = None,
    more: Annotated[
        list[str] | None, typer.Option("--series", "--ticker", help="The same as an argument.")
    ] = None,
) -> None:
    """Series from FRED. With FRED_API_KEY set, every vintage; without it, revised values only."""
    from foldhouse.flows.fetch import fetch_macro, symbols_to_fetch

    workspace = workspace_of(context)
    names, settings = (
        symbols_to_fetch(workspace, FRED, [*(series or []), *(more or [])]),
        _settings(workspace),
    )
    finish(fetch_macro(workspace, names, settings))


@app.command()
def minutes(
    context: typer.Context, tickers: Names = None, more: MoreNames = None, start: Day = None, end: Day = None
) -> None:
    """One-minute bars from Massive, with MASSIVE_API_KEY: by default two years at first, up to yesterday."""
    from foldhouse.flows.fetch import fetch_minutes, symbols_to_fetch

    workspace = workspace_of(context)
    names, settings = (
        symbols_to_fetch(workspace, MASSIVE, [*(tickers or []), *(more or [])]),
        _settings(workspace),
    )
    # Massive's preferred shares have a small letter, as in BACpB, so mixed case is kept.
    symbols = list(
        dict.fromkeys(name if re.fullmatch("[A-Z]+[prw]+[A-Z]?", name) else name.upper() for name in names)
    )
    finish(fetch_minutes(workspace, symbols, settings, *_span(start, end)))


@app.command()
def factors(context: typer.Context, replace: ReplaceFactors = False) -> None:
    """The five US factors, momentum and reversal, daily and monthly, from Kenneth French's data library."""
    from foldhouse.flows.fetch import fetch_factors

    workspace = workspace_of(context)
    finish(fetch_factors(workspace, _settings(workspace), replace=replace))


def finish(load: Load) -> None:
    """Print what a fetch did, and fail if any request did."""
    print_load(load)
    if load.errors:
        raise FoldhouseError("\n".join(["The rest was loaded, but these failed:", *load.errors]))


def _settings(workspace: Workspace) -> ServicesSettings:
    from foldhouse.settings.loading import load_settings

    return load_settings(workspace).services


def _span(start: datetime | None, end: datetime | None) -> tuple[date | None, date | None]:
    first, last = (day.date() if day else None for day in (start, end))
    latest = min(last or date.today(), date.today())
    if first and not date(1900, 1, 1) <= first <= latest:
        raise InputError(f"--start {first} must lie between 1900-01-01 and {latest}.")
    return first, last
