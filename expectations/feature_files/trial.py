"""One feature file, run again and again on a panel that is cut or altered, against its values on the whole."""

import sys
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import duckdb
import numpy as np
import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.expectations.feature_files.cuts import Values
from foldhouse.expectations.invariance import differs
from foldhouse.warehouse.build.sandbox import Sandbox
from foldhouse.warehouse.build.staged_panel import Bars, Mask, StagedPanel, Tables, with_rounding_error
from foldhouse.warehouse.build.user_features import UserFeatures, as_features, one_line

ROUNDING = 1e-11


@dataclass(frozen=True)
class Moved:
    """The bars at which a column took other values."""

    bars: Bars
    values: Values
    cut: int | None = None


class Trial:
    roundings: tuple[float, ...] = (ROUNDING, -ROUNDING)

    def __init__(self, sandbox: Sandbox, file: UserFeatures, panel: StagedPanel) -> None:
        self.sandbox, self.file, self.panel = sandbox, file, panel
        self.columns: list[str] = []
        self.leaks: dict[str, Moved] = {}
        self.settled: set[str] = set()  # columns that failed on another panel
        self.examined = self.runs = 0
        self.most_runs = sys.maxsize  # after which it makes no more cuts
        self.whole = self.values(self.panel.tables, np.arange(len(self.panel)))
        self._tried: set[np.datetime64] = set()
        self._compares_tickers: set[str] = set()
        # Cells that rest on a tie, such as a close equal to its mean, which any rounding can tip.
        self._tied = {name: np.zeros(len(self.panel), bool) for name in self.columns}

    def rows(self, tables: Tables, sql: str | None = None) -> pa.Table:
        try:
            if self.file.function:
                return self.file.function(tables)
            self.sandbox.hold({name: tables[name] for name in self.file.relations if name in tables})
            connection = self.sandbox.connection
            result = connection.sql(sql or self.file.text).to_arrow_table()
            return as_features(connection.from_arrow(result)).to_arrow_table()
        except (duckdb.Error, InputError) as error:
            remedy = "NaN there" if self.file.function else "NULL there, as try(...) does"
            raise InputError(
                f"{self.file.file} cannot be checked for leaks, as it fails on fewer days or tickers, or after a "
                f"later split: {one_line(error).rstrip('.')}. Make it give {remedy}."
            ) from None

    def values(self, tables: Tables, bars: Bars, sql: str | None = None) -> dict[str, Values]:
        """Each column at `bars`, with NaN where it has no value or no row."""
        self.runs += 1
        rows = self.rows(tables, sql)
        self.columns = self.columns or rows.column_names[2:]
        # The last place takes the rows that belong to no bar.
        row_of = np.full(len(self.panel) + 1, len(rows))
        row_of[self.panel.find(rows["ticker"], rows["feature_date"])] = np.arange(len(rows))
        return {
            name: np.append(
                rows[name].to_numpy() if name in rows.column_names else np.full(len(rows), np.nan), np.nan
            )[row_of[bars]]
            for name in self.columns
        }

    def changed(
        self,
        tables: Tables,
        compared: Mask,
        sql: str | None = None,
        slack: float = 0,
        columns: Sequence[str] = (),
    ) -> dict[str, Moved]:
        """Of `columns`, or of those that are open. A change of up to `slack` times a spread does not count."""
        bars = np.flatnonzero(compared)
        moved = {}
        now = self.values(tables, bars, sql)
        for name in columns or self.open_columns:
            whole, values = self.whole[name][bars], now[name]
            is_moved = differs(whole, values) & ~self._tied[name][bars]
            if slack and is_moved.any():
                is_moved &= ~(np.abs(values - whole) <= slack * spread_of(whole))
            if is_moved.any():
                moved[name] = Moved(bars[is_moved], values[is_moved])
        return moved

    def changed_alone(self, tables: Tables, compared: Mask) -> dict[str, Moved]:
        """With some tickers left out. A file that fails without them has every value changed."""
        try:
            return self.changed(tables, compared)
        except InputError:
            bars = np.flatnonzero(compared)
            return dict.fromkeys(self.open_columns, Moved(bars, np.full(len(bars), np.nan)))

    def changed_beyond_rounding(
        self, tables: Tables, compared: Mask, slack: float = 0, columns: Sequence[str] = ()
    ) -> dict[str, Moved]:
        moved = self.changed(tables, compared, slack=slack, columns=columns)
        bars = np.flatnonzero(compared)
        for size in self.roundings if moved else ():
            rounded = self.values(with_rounding_error(tables, size), bars)
            for name, found in list(moved.items()):
                # Rounding explains a change only if it also brings the value back.
                is_tie = ~differs(
                    self.whole[name][found.bars], rounded[name][np.searchsorted(bars, found.bars)]
                )
                self._tied[name][found.bars[is_tie]] = True
                moved[name] = Moved(found.bars[~is_tie], found.values[~is_tie])
            if not (moved := {name: found for name, found in moved.items() if len(found.bars)}):
                break
        return moved

    def cut_at(self, cuts: Iterable[int], columns: Collection[str]) -> None:
        """Record in `leaks` each of `columns` that a cut changes, and any other that is seen to."""
        for together in self._rounds(cuts):
            if self.can_go_on and (wanted := set(columns).intersection(self.open_columns)):
                for bar in self._not_cleared(together, wanted):
                    if wanted.intersection(self.open_columns):
                        self.cut_every_ticker_at(bar)

    @property
    def open_columns(self) -> list[str]:
        return [name for name in self.columns if name not in self.leaks and name not in self.settled]

    @property
    def can_go_on(self) -> bool:
        return bool(self.open_columns) and self.runs < self.most_runs

    def _rounds(self, cuts: Iterable[int]) -> Iterator[list[int]]:
        by_ticker: dict[int, list[int]] = {}
        for bar in dict.fromkeys(cuts):
            by_ticker.setdefault(int(self.panel.ticker[bar]), []).append(bar)
        for bars in zip_longest(*by_ticker.values()):
            yield [bar for bar in bars if bar is not None]

    def _not_cleared(self, cuts: list[int], columns: set[str]) -> list[int]:
        """One run cuts each ticker on a day of its own, with no other beside it.

        A ticker whose values hold has passed. One whose values move may only miss its peers, so it gets a true cut.
        """
        panel = self.panel
        # A lone ticker's true cut would cost the same.
        if self._compares_tickers & columns or panel.stocks == 1:
            return cuts
        last = np.full(len(panel.tickers), -1)
        last[panel.ticker[cuts]] = cuts
        kept = np.arange(len(panel)) <= last[panel.ticker]
        compared = kept & panel.has_features
        moved = self.changed_alone(panel.keeping(kept, panel.as_of[cuts].min()), compared)
        self.examined += int(compared.sum())
        self._compares_tickers |= {
            name for name, found in moved.items() if len(found.bars) > compared.sum() / 2
        }
        tickers = {
            ticker for name in columns & moved.keys() for ticker in np.unique(panel.ticker[moved[name].bars])
        }
        return [bar for bar in cuts if panel.ticker[bar] in tickers]

    def cut_every_ticker_at(self, bar: int) -> None:
        instant = self.panel.as_of[bar]
        if instant not in self._tried and self.can_go_on:
            self._tried.add(instant)
            self.leaks |= self.moved_by_cut(bar, self.open_columns)

    def cut_again_at(self, bar: int, column: str) -> bool:
        """Whether a column that has failed fails here too, in which case this is the cut that is recorded."""
        found = self.moved_by_cut(bar, [column]) if self.runs < self.most_runs else {}
        self.leaks |= found
        return bool(found)

    def moved_by_cut(self, bar: int, columns: list[str]) -> dict[str, Moved]:
        public, complete = self.panel.public_at(bar)
        self.examined += int(complete.sum())
        tables = self.panel.keeping(public, self.panel.as_of[bar])
        moved = self.changed_beyond_rounding(tables, complete, columns=columns)
        return {name: replace(found, cut=bar) for name, found in moved.items()}


def spread_of(values: Values) -> float:
    """The usual distance from the median, of the values that have any."""
    known = values[np.isfinite(values)]
    distances = np.abs(known - np.median(known)) if len(known) else known
    return float(np.median(distances[distances > 0])) if distances.any() else 0
