"""Load, fetch, declare, undo and remove."""

import logging
from datetime import date
from typing import Any

import pandas as pd

from foldhouse.cli.data.load import raise_if_refused, remarks_on
from foldhouse.flows import load, sec, undo
from foldhouse.lab.arguments import Names, checked, in_python, listed, paths_of, read_options, sources_of
from foldhouse.lab.base import Commands, frame_of
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.undo.changes import Change

log = logging.getLogger(__name__)


class DataCommands(Commands):
    """`data` is a DataFrame, a path, a list of them, or a dict of DataFrames by name.

    `reading` takes encoding, date_format, decimal, column, timezone, where and wide.
    """

    @checked
    def load_prices(
        self,
        data: Any,
        *,
        ticker: str | None = None,
        exchange: str | None = None,
        replace: bool = False,
        simulated: bool = False,
        **reading: Any,
    ) -> pd.DataFrame:
        """Daily bars. `simulated` has every run on them say that they are made up."""
        given = self.workspace, sources_of(data), read_options(**reading)
        return _loaded(
            load.load_prices(*given, ticker=ticker, exchange=exchange, replace=replace, simulated=simulated)
        )

    @checked
    def load_minutes(
        self,
        data: Any,
        *,
        ticker: str | None = None,
        exchange: str | None = None,
        replace: bool = False,
        **reading: Any,
    ) -> pd.DataFrame:
        """One-minute bars."""
        given = self.workspace, sources_of(data), read_options(**reading)
        return _loaded(load.load_minutes(*given, ticker=ticker, exchange=exchange, replace=replace))

    @checked
    def load_macro(
        self, data: Any, *, series: str | None = None, replace: bool = False, **reading: Any
    ) -> pd.DataFrame:
        """Macro series, with or without vintages."""
        given = self.workspace, sources_of(data), read_options(**reading)
        return _loaded(load.load_macro(*given, series=series, replace=replace))

    @checked
    def load_universe(self, data: Any, *, replace: bool = False, **reading: Any) -> pd.DataFrame:
        """Spells of membership: ticker, start, end, and perhaps sector, cik and delisting_return."""
        return _loaded(
            load.load_universe(self.workspace, sources_of(data), read_options(**reading), replace=replace)
        )

    @checked
    def load_table(
        self,
        name: str,
        data: Any,
        *,
        lag: int | None = None,
        max_age: int | None = None,
        ticker: str | None = None,
        replace: bool = False,
        **reading: Any,
    ) -> pd.DataFrame:
        """Your own data, with a known_at column or with a date and `lag`. Its features are NAME.COLUMN."""
        given = self.workspace, name, sources_of(data), read_options(**reading)
        return _loaded(load.load_table(*given, lag=lag, max_age=max_age, ticker=ticker, replace=replace))

    @checked
    def load_fundamentals(self, data: Any, **reading: Any) -> pd.DataFrame:
        """A long table of cik, period_end, filed, metric and value."""
        return _loaded(sec.load_fundamentals(self.workspace, sources_of(data), read_options(**reading)))

    @checked
    def load_sec(self, paths: Any) -> pd.DataFrame:
        """The SEC's own ZIPs and JSON files."""
        return _loaded(sec.load_sec(self.workspace, paths_of(paths)))

    @checked
    def load_factors(self, paths: Any, *, replace: bool = False, encoding: str = "utf-8") -> pd.DataFrame:
        """The CSVs and ZIPs of Kenneth French's data library."""
        options = read_options(encoding)
        return _loaded(load.load_factors(self.workspace, paths_of(paths), options.encoding, replace=replace))

    @checked
    def fetch_prices(
        self, tickers: Names | None = None, *, start: date | None = None, exchange: str | None = None
    ) -> None:
        """Daily bars from Yahoo; by default of the tickers fetched before."""
        self._command("fetch prices", tickers, start=start, exchange=exchange)

    @checked
    def fetch_macro(self, series: Names | None = None) -> None:
        """Series from FRED."""
        self._command("fetch macro", series)

    @checked
    def fetch_minutes(
        self, tickers: Names | None = None, *, start: date | None = None, end: date | None = None
    ) -> None:
        """One-minute bars from Massive."""
        self._command("fetch minutes", tickers, start=start, end=end)

    @checked
    def fetch_sec(
        self, *, start: str | int | None = None, end: str | int | None = None, user_agent: str | None = None
    ) -> None:
        """The SEC's quarterly data sets. `start` and `end` are years, or quarters like 2015q1."""
        self._command("fetch sec", start=start, end=end, user_agent=user_agent)

    @checked
    def fetch_factors(self, *, replace: bool = False) -> None:
        """The Fama-French factors."""
        self._command("fetch factors", replace=replace)

    @checked
    def declare(
        self,
        ticker: str,
        day: date,
        *,
        split: float | None = None,
        units: float | None = None,
        real: bool = False,
        bad_bar: bool = False,
        new_series: bool = False,
    ) -> None:
        """Settle a doubtful move."""
        self._command(
            "declare",
            [ticker, day],
            split=split,
            units=units,
            real=real,
            bad_bar=bad_bar,
            new_series=new_series,
        )

    @checked
    def undo(self, loads: Names | None = None, *, dry_run: bool = False) -> pd.DataFrame:
        """Take back the loads with these ids, or the newest."""
        return frame_of((each.change for each in undo.undo(self.workspace, listed(loads), dry_run)), Change)

    def changes(self) -> pd.DataFrame:
        """What `undo` can take back, newest first."""
        return frame_of(undo.changes(self.workspace), Change)

    @checked
    def remove_ticker(self, names: Names) -> None:
        """Drop each ticker's daily and minute bars."""
        self._command("remove ticker", names)

    @checked
    def remove_series(self, names: Names) -> None:
        """Drop each macro series."""
        self._command("remove series", names)

    @checked
    def remove_table(self, names: Names) -> None:
        """Drop each table of your own."""
        self._command("remove table", names)

    @checked
    def remove_universe(self, name: str | None = None) -> None:
        """Drop the universe, or the members that one of its files listed."""
        self._command("remove universe", name)


def _loaded(done: Load) -> pd.DataFrame:
    """A row for each ticker or series. `load_id` is empty if nothing changed."""
    for remark in remarks_on(done):
        log.warning("%s", in_python(remark))
    raise_if_refused(done)
    rows = frame_of(done.entries, Entry).drop(columns=["source", "rows_before", "error"])
    return rows.assign(load_id=done.load_id if done.is_recorded else None)
