"""What a scheduled run brings in first. One source that fails does not hold up the others."""

import logging
from collections.abc import Callable
from functools import partial

from foldhouse.errors import FoldhouseError, NoDataYet
from foldhouse.features import MARKET_SERIES
from foldhouse.flows.fetch import fetch_macro, fetch_prices, symbols_to_fetch
from foldhouse.flows.refresh.inbox import load_inbox
from foldhouse.flows.sec import fetch_sec
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.loading import Settings
from foldhouse.warehouse.build.revenue import has_filings
from foldhouse.warehouse.ingest.held import fetched_before, held_quarters
from foldhouse.warehouse.ingest.ledger import Load
from foldhouse.warehouse.ingest.services import FRED, YAHOO
from foldhouse.warehouse.results.freshness import newest_bars
from foldhouse.warehouse.results.runs import Note, RunRecord, save_run
from foldhouse.warehouse.store import connect, writing
from foldhouse.warehouse.tickers import ticker_name
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


def bring_in_bars(workspace: Workspace, settings: Settings) -> list[str]:
    """Load the inbox, and fetch what still lacks a day. Returns what failed, which is also stored as a failed run."""
    failures = load_inbox(workspace)
    if settings.schedule.fetch and (due := _due_at_yahoo(workspace, settings.daily)):
        failures += _errors_of(partial(fetch_prices, workspace, due, settings.services))
        if series := fetched_before(workspace, FRED):
            failures += _errors_of(partial(fetch_macro, workspace, series, settings.services))
    return _recorded(workspace, settings, failures)


def bring_in_tickers(workspace: Workspace, settings: Settings) -> list[str]:
    """The tickers and the market series. A study can do without one of those, but not without a ticker."""
    wanted = {ticker_name(name): None for name in symbols_to_fetch(workspace, YAHOO, settings.daily.tickers)}
    load = fetch_prices(workspace, [*wanted, *_market_series(settings.daily)], settings.services)
    optional = set(MARKET_SERIES).difference(settings.daily.tickers)
    if wanted.keys() - optional - {entry.subject for entry in load.entries if not entry.error}:
        raise FoldhouseError("\n".join(["The rest was loaded, but these failed:", *load.errors]))
    report = f" Report: {load.report}" if load.report else ""
    log.info("Fetched %s new bars.%s", f"{sum(entry.added for entry in load.entries):,}", report)
    return load.errors


def bring_in_filings(workspace: Workspace, settings: Settings) -> list[str]:
    """The quarters after the newest that is held. The SEC is asked only once the user has given it a name."""
    failures = []
    if settings.schedule.fetch and settings.services.sec_user_agent:
        newest = max(held_quarters(workspace), default=None)
        failures = _errors_of(partial(fetch_sec, workspace, settings.services, newest))
        _recorded(workspace, settings, failures)
    if workspace.database.exists():
        with connect(workspace) as connection:
            if has_filings(connection):
                return failures
    if failures:
        raise FoldhouseError("\n".join(failures))
    raise NoDataYet("No filings are loaded, and services.sec_user_agent is not set.")


def _due_at_yahoo(workspace: Workspace, settings: DailySettings) -> list[str]:
    """A ticker that came from files is left to files. On a holiday nothing is due, and Yahoo is not asked."""
    behind: dict[str, int | None] = {}
    if workspace.database.exists():
        with connect(workspace) as connection:
            behind = {bar.ticker: bar.days_behind for bar in newest_bars(connection)}
    fetched = fetched_before(workspace, YAHOO)
    named = [ticker_name(name) for name in settings.tickers] or fetched
    from_files = behind.keys() - set(fetched)
    # A market series that is not loaded is fetched only along with a stock.
    market = [name for name in _market_series(settings) if set(named) - from_files or name in fetched]
    return [
        name for name in dict.fromkeys([*named, *market]) if name not in from_files and behind.get(name) != 0
    ]


def _market_series(settings: DailySettings) -> list[str]:
    return list(dict.fromkeys([*MARKET_SERIES, *([ticker_name(settings.market)] if settings.market else [])]))


def _errors_of(fetch: Callable[[], Load | None]) -> list[str]:
    try:
        load = fetch()
    except FoldhouseError as error:
        return [str(error)]
    return load.errors if load else []


def _recorded(workspace: Workspace, settings: Settings, failures: list[str]) -> list[str]:
    if failures:
        record = RunRecord("intake", settings.daily, notes=[Note(None, "failure", text) for text in failures])
        with writing(workspace) as draft:
            save_run(draft.connection, record, "failed")
    return failures
