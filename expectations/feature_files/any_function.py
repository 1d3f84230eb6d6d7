"""`foldhouse.check_leaks`: the gate's test of a feature, for any function of any frame, with no workspace."""

import datetime
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.expectations.feature_files.causes import IN_A_FUNCTION, UNREPEATABLE
from foldhouse.expectations.feature_files.cuts import Cuts
from foldhouse.expectations.feature_files.searches import search_function
from foldhouse.expectations.feature_files.trial import Moved, Trial
from foldhouse.warehouse.build.feature_frames import Keys, as_frame, feature_rows, holds_numbers
from foldhouse.warehouse.build.sandbox import BARS, Sandbox
from foldhouse.warehouse.build.staged_panel import StagedPanel, Tables
from foldhouse.warehouse.build.user_features import UserFeatures

PLACE = "The function"
FEWEST_DAYS = 3
# A function may refuse a history that is shorter than both of these.
SHORT_DAYS, SHORT_SHARE = 300, 0.5


@dataclass(frozen=True)
class Leak:
    column: str
    first_day: datetime.date  # the earliest on which its value was seen to change
    ticker: str | None
    value: float  # on that day, from the whole frame
    value_when_cut: float
    cut_on: datetime.date | None  # None if the value changes with no cut at all

    def __str__(self) -> str:
        where = f"its value{f' for {self.ticker}' if self.ticker else ''} on {self.first_day}"
        if self.cut_on is None:
            return f"`{self.column}` cannot be checked: {where} is not repeatable. {UNREPEATABLE}"
        return (
            f"`{self.column}` uses future data: {where} is {self.value:.6g}, "
            f"but {self.value_when_cut:.6g} when all after {self.cut_on} is removed."
        )


@dataclass(frozen=True, repr=False)
class LeakReport:
    leaks: list[Leak]
    columns: list[str]  # every one that was checked
    calls: int

    @property
    def passed(self) -> bool:
        return not self.leaks

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        if self.passed:
            return f"No leak found in {len(self.columns)} column(s), in {self.calls} calls."
        return "\n".join([*map(str, self.leaks), IN_A_FUNCTION])


def check_leaks(
    function: Callable[[pd.DataFrame], Any],
    frame: pd.DataFrame,
    *,
    ticker: str = "ticker",
    date: str = "date",
    seed: int = 0,
) -> LeakReport:
    """Call `function` on `frame` with later rows removed, up to 200 times, and report each column that changes.

    `ticker` and `date` name columns or levels of the index. A frame of one series needs no ticker.
    A row is public at its `known_at`, if there is such a column, and else on its date.
    """
    if not callable(function) or not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"check_leaks takes a function and a pandas DataFrame, not {type(function).__name__} and "
            f"{type(frame).__name__}. Call it as check_leaks(make_features, bars)."
        )
    keys = Keys(ticker if ticker in (*frame.columns, *frame.index.names) else None, date)
    given = _keys_of(frame, keys)
    with Sandbox() as sandbox:
        trial = _FrameTrial(sandbox, _panel(frame, given), function, frame, keys, given)
        # A column that never gives the same twice would fail every cut, for another reason than a leak.
        unrepeatable = trial.changed(trial.panel.tables, trial.panel.has_features)
        trial.settled |= unrepeatable.keys()
        search_function(trial, Cuts(trial.panel, seed))
    found = unrepeatable | trial.leaks
    leaks = [_leak(trial, name, found[name]) for name in trial.columns if name in found]
    return LeakReport(leaks, trial.columns, trial.runs)


class _FrameTrial(Trial):
    roundings = ()

    def __init__(
        self,
        sandbox: Sandbox,
        panel: StagedPanel,
        function: Callable[[pd.DataFrame], Any],
        frame: pd.DataFrame,
        keys: Keys,
        given: pd.DataFrame,
    ) -> None:
        self.function, self.frame, self.keys, self.given = function, frame, keys, given
        self.days = np.unique(panel.date)
        super().__init__(sandbox, UserFeatures(PLACE, ""), panel)

    def rows(self, tables: Tables, sql: str | None = None) -> pa.Table:
        """The function gets its rows in their own order. What it raises on the whole frame is left as it is."""
        kept = np.sort(tables[BARS]["row"].to_numpy())
        try:
            returned = self.function(self.frame.iloc[kept].copy())
        except Exception as error:
            if not self.columns:
                raise
            raise InputError(
                f"The function cannot be checked for leaks, as it raises {error!r} on {len(kept):,} of the rows. "
                "Make it give NaN where it has too few."
            ) from error
        keys = (self.keys.ticker, self.keys.date, "feature_date")
        result = as_frame(returned, PLACE, keys)
        names = [name for name in result if name not in keys]
        # Labels and dates can leak too.
        hashed = {
            name: pd.util.hash_array(result[name].astype(str).to_numpy(object)) % 1_000_003
            for name in names
            if not holds_numbers(result[name])
        }
        return feature_rows(result.assign(**hashed), names, self.keys, self.given.iloc[kept], PLACE)

    def moved_by_cut(self, bar: int, columns: list[str]) -> dict[str, Moved]:
        try:
            return super().moved_by_cut(bar, columns)
        except InputError:
            if np.searchsorted(self.days, self.panel.date[bar]) < min(
                SHORT_DAYS, SHORT_SHARE * len(self.days)
            ):
                return {}
            raise


def _keys_of(frame: pd.DataFrame, keys: Keys) -> pd.DataFrame:
    try:
        given = keys.of(frame)
    except (TypeError, ValueError) as error:
        raise InputError(f"The column {keys.date} does not hold dates: {error}") from None
    if given is None:
        raise InputError(f"The frame has no column {keys.date}. Name its column of dates with date=NAME.")
    if given.isna().any(axis=None):
        raise InputError("The frame has a row with no ticker or no date. Drop it.")
    if (is_copy := given.duplicated()).any():
        name, day = given[is_copy].iloc[0]
        remedy = (
            "Keep one row for each ticker and day" if keys.ticker else "Name its tickers with ticker=NAME"
        )
        raise InputError(f"The frame has several rows{name and ' for '}{name} on {day:%Y-%m-%d}. {remedy}.")
    if given["feature_date"].nunique() < FEWEST_DAYS:
        raise InputError(
            f"The frame has under {FEWEST_DAYS} days, so there is nothing to cut. Pass a longer one."
        )
    return given


def _panel(frame: pd.DataFrame, given: pd.DataFrame) -> StagedPanel:
    """Prices and volumes, where the frame has any, only help to choose the cuts."""
    bars = (
        given.reset_index(drop=True)
        .rename(columns={"feature_date": "date"})
        .assign(row=np.arange(len(frame)))
    )
    lower = {str(name).lower(): name for name in frame.columns}
    for name in ("open", "high", "close", "volume"):
        is_there = name in lower and holds_numbers(frame[lower[name]])
        bars[name] = frame[lower[name]].to_numpy(float, na_value=np.nan) if is_there else np.nan
    instants = pd.DatetimeIndex(
        pd.to_datetime(frame.get("known_at", bars["date"]), utc=True, errors="coerce")
    )
    if instants.hasnans:
        raise InputError("The column known_at needs a date or a time in every row. Fill it in, or drop it.")
    bars["known_at"] = bars["as_of"] = instants.as_unit("us")
    bars = bars.sort_values(["ticker", "date"])
    bars["last_close"] = bars.groupby("ticker")["close"].shift()
    bars["day_number"] = bars["date"].rank(method="dense")
    bars["bar_number"] = bars.groupby("ticker").cumcount() + 1
    table = pa.Table.from_pandas(
        bars.astype({"ticker": object, "date": "date32[pyarrow]"}), preserve_index=False
    )
    return StagedPanel({BARS: table}, unstudied=(), first_feature_bar=1)


def _leak(trial: Trial, column: str, moved: Moved) -> Leak:
    panel = trial.panel
    place = int(panel.date[moved.bars].argmin())
    bar = int(moved.bars[place])
    return Leak(
        column,
        panel.date[bar].item(),
        panel.ticker_of(bar) or None,
        float(trial.whole[column][bar]),
        float(moved.values[place]),
        None if moved.cut is None else panel.date[moved.cut].item(),
    )
