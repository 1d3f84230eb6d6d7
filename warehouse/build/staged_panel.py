"""Staged rows in memory, as they stood at an instant or as a vendor would later rewrite them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldhouse.features import MARKET_SERIES, NOT_PRICES
from foldhouse.warehouse.build.sandbox import BARS, readable_rows
from foldhouse.warehouse.store import Connection, quote_text
from foldhouse.warehouse.user_tables import PREFIX

Bars = NDArray[np.intp]  # positions among a panel's bars
Mask = NDArray[np.bool_]
Tables = dict[str, pa.Table]

ADJUSTED = (BARS, "staging.stock_bars")
PRICES = ("open", "high", "low", "close", "last_close")
FIRST_FEATURE_BAR = 50


@dataclass(frozen=True)
class StagedPanel:
    """A bar is named by its position in staging.daily_bars, which is in order of ticker and date."""

    tables: Tables
    unstudied: Collection[str] = NOT_PRICES  # they feed features, and have none that a model sees
    first_feature_bar: int = FIRST_FEATURE_BAR

    @classmethod
    def read(
        cls, source: Connection, relations: Collection[str], tickers: Sequence[str], with_all: bool = False
    ) -> Self:
        """Those tickers and the market series, or `with_all` the others too."""
        tables = {}
        for relation in {BARS, *relations}:
            rows = readable_rows(source, relation, in_order=True)
            if not with_all and "ticker" in rows.columns:
                rows = rows.filter(f"ticker in ({', '.join(map(quote_text, [*tickers, *MARKET_SERIES]))})")
            tables[relation] = rows.to_arrow_table()
        return cls(tables, [name for name in MARKET_SERIES if name in NOT_PRICES or name not in tickers])

    def __len__(self) -> int:
        return len(self.tables[BARS])

    def column(self, name: str) -> NDArray[np.float64]:
        return np.asarray(self.tables[BARS][name].to_numpy(), dtype=np.float64)

    @cached_property
    def tickers(self) -> pa.Array:
        return pc.unique(self.tables[BARS]["ticker"])

    @cached_property
    def ticker(self) -> NDArray[np.int64]:
        """Of each bar, as a position in `tickers`."""
        return self._keys >> 32

    @cached_property
    def date(self) -> NDArray[np.datetime64]:
        return np.asarray(self.tables[BARS]["date"].to_numpy())

    @cached_property
    def known_at(self) -> NDArray[np.datetime64]:
        return np.asarray(self.tables[BARS]["known_at"].to_numpy())

    @cached_property
    def as_of(self) -> NDArray[np.datetime64]:
        return np.asarray(self.tables[BARS]["as_of"].to_numpy())

    @cached_property
    def has_features(self) -> Mask:
        is_studied = ~np.isin(self.tickers.to_pylist(), list(self.unstudied))
        return np.asarray(is_studied[self.ticker] & (self.column("bar_number") >= self.first_feature_bar))

    @cached_property
    def stocks(self) -> int:
        """How many tickers have features."""
        return len(np.unique(self.ticker[self.has_features]))

    def ticker_of(self, bar: int) -> str:
        return str(self.tickers[self.ticker[bar]].as_py())

    def mask_of(self, bars: Bars) -> Mask:
        return np.isin(np.arange(len(self)), bars, kind="table")

    def find(self, tickers: pa.ChunkedArray, dates: pa.ChunkedArray) -> Bars:
        """The bar of each pair, or -1 where there is none."""
        wanted = self._key(tickers, dates)
        found = np.searchsorted(self._keys, wanted).clip(max=len(self) - 1)
        return np.where(self._keys[found] == wanted, found, -1)

    def public_at(self, bar: int) -> tuple[Mask, Mask]:
        """The bars that this one's features may use, and those whose features are complete by then."""
        if self.as_of[bar] == self.known_at[bar]:
            public = self.known_at <= self.known_at[bar]
            return public, public & self.has_features
        # With no known close, a ticker has its own day, and of other series only what came before that day.
        public = self.as_of <= self.as_of[bar]
        return public, public & self.has_features & (self.as_of != self.known_at)

    def keeping(self, bars: Mask, instant: np.datetime64 | None = None) -> Tables:
        """Only those bars, and of the series that belong to no ticker, what was public at `instant`."""
        tables = self.tables | {
            name: self.tables[name].filter(bars[own]) for name, own in self._bars_of.items()
        }
        if instant is not None:
            now = pa.scalar(instant.item(), pa.timestamp("us", "UTC"))
            if (market := tables.get("staging.market_as_of")) is not None:
                tables["staging.market_as_of"] = market.filter(pc.field("as_of") <= now)
            if (vintages := tables.get("staging.macro_vintages")) is not None:
                tables["staging.macro_vintages"] = _vintages_at(vintages, now)
            for name in self.user_tables:
                tables[name] = tables[name].filter(self._is_public(tables[name], bars, instant))
        return tables

    def adjusted(self, price_factors: NDArray[np.float64], volume_factors: NDArray[np.float64]) -> Tables:
        """With each ticker's adjusted prices and volumes times its factors. What was traded stays."""
        tables = dict(self.tables)
        for name in tables.keys() & ADJUSTED:
            ticker = self.ticker[self._bars_of[name]]
            for column in (*PRICES, "volume"):
                factors = (volume_factors if column == "volume" else price_factors)[ticker]
                tables[name] = _with(tables[name], column, pc.multiply(tables[name][column], factors))
        return tables

    @property
    def user_tables(self) -> list[str]:
        return [name for name in self.tables if name.startswith(PREFIX)]

    def last_bars_before(self, relation: str) -> Bars:
        """For each row of a user's table, the last bar that may not use it; -1 if there is none."""
        rows = self.tables[relation]
        known_at = rows["known_at"].to_numpy()
        if "ticker" in rows.column_names:
            ticker = self._ticker_numbers(rows["ticker"])
        else:
            ticker = np.full(len(rows), np.bincount(self.ticker, self.has_features, 1).argmax())
        bars, wanted = (
            (number << 36) + instants.astype("datetime64[s]").astype(np.int64)
            for number, instants in ((self.ticker, self.as_of), (ticker, known_at))
        )
        found = np.searchsorted(bars, wanted) - 1
        return np.where(self.ticker[found] == ticker, found, -1)

    def _is_public(self, rows: pa.Table, bars: Mask, instant: np.datetime64) -> Mask:
        """A ticker that is kept beyond `instant` keeps its own rows as long."""
        until = np.full(len(self.tickers) + 1, instant)
        last = np.flatnonzero(bars)[np.diff(self.ticker[bars], append=-1) != 0]
        until[self.ticker[last]] = np.maximum(self.as_of[last], instant)
        ticker = self._ticker_numbers(rows["ticker"]) if "ticker" in rows.column_names else -1
        return np.asarray(rows["known_at"].to_numpy() <= until[ticker])

    def _ticker_numbers(self, tickers: pa.ChunkedArray) -> NDArray[np.int64]:
        return np.asarray(pc.index_in(tickers, self.tickers).fill_null(-1).to_numpy(), dtype=np.int64)

    @cached_property
    def _keys(self) -> NDArray[np.int64]:
        return self._key(self.tables[BARS]["ticker"], self.tables[BARS]["date"])

    @cached_property
    def _bars_of(self) -> dict[str, Bars]:
        by_day = {
            name: rows
            for name, rows in self.tables.items()
            if "ticker" in rows.column_names and name not in self.user_tables
        }
        return {name: self.find(rows["ticker"], rows["date"]) for name, rows in by_day.items()}

    def _key(self, tickers: pa.ChunkedArray, dates: pa.ChunkedArray) -> NDArray[np.int64]:
        ticker = self._ticker_numbers(tickers)
        day = dates.cast(pa.int32()).fill_null(-(2**31)).to_numpy().astype(np.int64)
        return np.asarray((ticker << 32) + day + 2**31)


def with_rounding_error(tables: Tables, size: float) -> Tables:
    """Prices and volumes moved in their last digits. Equal values move alike, so they stay equal."""
    moved = dict(tables)
    for name in tables.keys() & ADJUSTED:
        for column in (*PRICES, "volume"):
            values = tables[name][column]
            bits = values.to_numpy().view(np.uint64)
            draws = (bits * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)) / 2**31 - 1
            moved[name] = _with(moved[name], column, pc.multiply(values, 1 + size * draws))
    return moved


def _vintages_at(vintages: pa.Table, now: pa.Scalar) -> pa.Table:
    known = vintages.filter(pc.field("known_at") <= now)
    is_superseded = pc.less_equal(known["superseded_at"], now)
    for column in ("superseded_at", "known_to"):
        known = _with(known, column, pc.if_else(is_superseded, known[column], None))
    return known


def _with(table: pa.Table, column: str, values: pa.ChunkedArray) -> pa.Table:
    return table.set_column(table.column_names.index(column), column, values)
