"""Fetch what is new from the services. The warehouse is locked only while the answers land."""

import re
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from datetime import date
from pathlib import Path

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.flows.load import loading
from foldhouse.flows.run.tracking import flow, step
from foldhouse.progress import tracked
from foldhouse.settings.services import ServicesSettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.ingest import held
from foldhouse.warehouse.ingest.bars.deliveries import Delivery, deliveries_of
from foldhouse.warehouse.ingest.bars.landing import Landing
from foldhouse.warehouse.ingest.factors import Factor, Returns, land_files
from foldhouse.warehouse.ingest.files.factors import read_factors
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.macro import land_macro
from foldhouse.warehouse.ingest.minutes.landing import MinuteLanding
from foldhouse.warehouse.ingest.services import FRED, FRENCH, MASSIVE, YAHOO
from foldhouse.warehouse.ingest.services.fred import Fred
from foldhouse.warehouse.ingest.services.french import FILES, French
from foldhouse.warehouse.ingest.services.http import BlockedError, ServiceError
from foldhouse.warehouse.ingest.services.massive import Massive, Window, missing_windows
from foldhouse.warehouse.ingest.tables.folders import find_files
from foldhouse.warehouse.tickers import ticker_name
from foldhouse.wording import some_of
from foldhouse.workspace import Workspace

SYMBOL = re.compile(r"[\w^][\w.=^:&-]{0,49}", re.ASCII)


@flow("fetch-prices")
def fetch_prices(
    workspace: Workspace,
    tickers: list[str],
    settings: ServicesSettings,
    start: date | None = None,
    exchange: str | None = None,
) -> Load:
    """A symbol that fails is named in the result's `errors`, and the others are loaded."""
    from foldhouse.warehouse.ingest.services.yahoo import Yahoo

    tickers = list(dict.fromkeys(map(ticker_name, tickers)))
    yahoo, stored = Yahoo(settings, workspace.cache / "yahoo"), held.held_bars(workspace, tickers)

    def ask(ticker: str) -> list[Delivery]:
        return deliveries_of(yahoo.new_bars(ticker, stored.get(ticker), start, exchange), YAHOO)

    failures: list[Entry] = []
    deliveries = [each for _, found in _ask_each(YAHOO, tickers, ask, failures) for each in found]
    with loading(workspace, "prices", ServiceError) as (writer, load):
        Landing(writer, load, exchange).land(deliveries)
        _remember_new_names(workspace, load, YAHOO)
        load.entries.extend(failures)
    return load


@flow("fetch-macro")
def fetch_macro(workspace: Workspace, series: list[str], settings: ServicesSettings) -> Load:
    series = list(dict.fromkeys(name.upper() for name in series))
    stored = held.held_vintages(workspace, series, FRED)
    failures: list[Entry] = []
    with closing(Fred(settings)) as fred:
        answers = list(
            _ask_each(FRED, series, lambda name: fred.new_values(name, stored.get(name)), failures)
        )
    with loading(workspace, "macro", ServiceError) as (writer, load):
        for name, observations in answers:
            land_macro(writer, load, FRED, name, observations)
        _remember_new_names(workspace, load, FRED)
        load.entries.extend(failures)
        if load.changed:
            dbt.build(writer.draft, ["macro"])
    return load


@flow("fetch-minutes")
def fetch_minutes(
    workspace: Workspace,
    symbols: list[str],
    settings: ServicesSettings,
    start: date | None = None,
    end: date | None = None,
) -> Load:
    """A month that fails is named in `errors`. The others are loaded, and `start` later fills the hole."""
    stored = held.held_minute_days(workspace, [ticker_name(symbol) for symbol in symbols])
    requests: dict[str, tuple[str, Window]] = {
        f"{symbol} {window.first} to {window.last}": (symbol, window)
        for symbol in symbols
        for window in missing_windows(stored.get(ticker_name(symbol), ()), start, end)
    }
    failures: list[Entry] = []
    tables: dict[str, list[pa.Table]] = {}
    with closing(Massive(settings)) as massive:
        for name, bars in _ask_each(
            MASSIVE, list(requests), lambda name: massive.bars(*requests[name]), failures
        ):
            tables.setdefault(ticker_name(requests[name][0]), []).append(bars)
    with loading(workspace, "minutes", ServiceError) as (writer, load):
        landing = MinuteLanding(writer, load)
        for ticker, parts in tables.items():
            if bars := pa.concat_tables(parts):
                landing.land(bars.append_column("ticker", pa.repeat(ticker, len(bars))), MASSIVE)
            else:
                error = f"{ticker}: Massive has no bars for those days. Check the symbol, --start and --end."
                failures.append(Entry(MASSIVE, ticker, error=error))
        _remember_new_names(workspace, load, MASSIVE)
        load.entries.extend(failures)
    return load


@flow("fetch-factors")
def fetch_factors(workspace: Workspace, settings: ServicesSettings, *, replace: bool = False) -> Load:
    """Each file is fetched whole, since every release rewrites the past."""
    failures: list[Entry] = []
    with closing(French(settings)) as french, tempfile.TemporaryDirectory() as folder:

        def ask(name: str) -> dict[Factor, Returns]:
            try:
                return read_factors(find_files([french.download(name, Path(folder))])[0])
            except InputError:
                raise ServiceError("The answer is no ZIP of factors. Try again later.") from None

        files = [(FRENCH, found) for _, found in _ask_each(FRENCH, FILES, ask, failures)]
    with loading(workspace, "factors", ServiceError) as (writer, load):
        land_files(writer, load, files, replace)
        load.entries.extend(failures)
    return load


def symbols_to_fetch(workspace: Workspace, service: str, given: Sequence[str]) -> list[str]:
    """Those given, or else those fetched before."""
    names = [name for text in given for name in text.replace(",", " ").split()]
    for name in names:
        if not SYMBOL.fullmatch(name):
            raise InputError(
                f"{name[:60]!r} cannot be a symbol at {service}. Use letters, digits and ^ . - = _"
            )
    if names := names or held.fetched_before(workspace, service):
        return names
    raise InputError(f"Nothing was fetched from {service} before. Name what to fetch with --ticker.")


def _remember_new_names(workspace: Workspace, load: Load, service: str) -> None:
    """The ledger tells later fetches what to ask for, so a first fetch goes in even if files had all its rows."""
    if not load.changed:
        fetched = {entry.subject for entry in load.entries if not entry.error}
        load.must_be_recorded = not fetched.issubset(held.fetched_before(workspace, service))


def _ask_each[Answer](
    service: str, names: Sequence[str], ask: Callable[[str], Answer], failures: list[Entry]
) -> Iterator[tuple[str, Answer]]:
    """One task for each name. After a block nothing more is asked, since asking would prolong it."""

    def ask_service(name: str) -> Answer:
        return ask(name)

    for at, name in enumerate(tracked(names, f"Asking {service}")):
        try:
            yield name, step(ask_service, f"{service} {{name}}")(name)
        except (ServiceError, InputError) as error:
            failures.append(Entry(service, name, error=f"{name}: {error}"))
            if isinstance(error, BlockedError):
                if rest := names[at + 1 :]:
                    failures.append(Entry(service, error=f"Not asked for after that: {some_of(rest, 10)}."))
                return
