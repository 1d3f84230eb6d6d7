"""What a Python function returns, as features: a ticker, a day, and a finite double or NULL in each column."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

from foldhouse.errors import InputError

NUMBERS = ("floating", "integer", "mixed-integer-float", "boolean", "decimal", "empty")


@dataclass(frozen=True)
class Keys:
    """What a frame calls its ticker and its date. Each is a column or a level of the index."""

    ticker: str | None = "ticker"  # None for a frame of one series
    date: str = "date"

    def of(self, frame: pd.DataFrame) -> pd.DataFrame | None:
        """Each row's `ticker` and `feature_date`, under the frame's own index. None if it lacks one."""
        dates = _values(frame, "feature_date", self.date)
        if dates is None and isinstance(frame.index, pd.DatetimeIndex):
            dates = frame.index
        tickers = _values(frame, self.ticker) if self.ticker else pd.Index([""] * len(frame))
        if dates is None or tickers is None:
            return None
        if holds_numbers(dates.to_series()) and len(dates):
            raise TypeError("it has numbers. Convert them with pandas.to_datetime.")
        days = pd.DatetimeIndex(dates).tz_localize(None).to_numpy().astype("datetime64[D]")
        return pd.DataFrame({"ticker": tickers.astype(str), "feature_date": days}, index=frame.index)


def as_frame(
    result: object, place: str, taken: Collection[str | None], name: str = "feature"
) -> pd.DataFrame:
    """A Series inherits the name of what it was computed from. If that is `taken`, it is called `name`."""
    frame = result
    if isinstance(result, pd.Series):
        frame = result.to_frame(name if result.name in (None, *taken) else result.name)
    if not isinstance(frame, pd.DataFrame):
        raise InputError(f"{place} returned {type(result).__name__}. Return a pandas DataFrame or Series.")
    frame = frame.set_axis(list(map(str, frame.columns)), axis=1)
    if len(twins := frame.columns[frame.columns.duplicated()]):
        raise InputError(f"{place} gives two columns called {twins[0]}. Rename one.")
    return frame


def feature_rows(
    frame: pd.DataFrame, names: list[str], keys: Keys, given: pd.DataFrame, place: str
) -> pa.Table:
    """The columns `names`. A frame with no keys of its own takes, by its index, those of the `given` rows."""
    if not names:
        raise InputError(f"{place} gives no feature. Return at least one new column of numbers.")
    try:
        found = keys.of(frame)
    except (TypeError, ValueError) as error:
        raise InputError(f"{place} gives a date that cannot be read: {error}") from None
    if found is None:
        found = given.iloc[_positions(frame.index, given.index, place)]
    if (is_copy := found.duplicated()).any():
        ticker, day = found[is_copy].iloc[0]
        raise InputError(
            f"{place} gives several rows for {ticker} on {day:%Y-%m-%d}. It must give one row for each ticker and day."
        )
    columns = {
        "ticker": pa.array(found["ticker"], pa.string()),
        "feature_date": pa.array(found["feature_date"]).cast(pa.date32()),
    }
    return pa.table(columns | {name: _finite(frame[name], place) for name in names})


def holds_numbers(column: pd.Series) -> bool:
    return infer_dtype(column) in NUMBERS


def _values(frame: pd.DataFrame, *names: str) -> pd.Index | None:
    for name in names:
        if name in frame.columns:
            return pd.Index(frame[name])
        if name in frame.index.names:
            return frame.index.get_level_values(name)
    return None


def _positions(index: pd.Index, given: pd.Index, place: str) -> NDArray[np.intp]:
    if index.equals(given):
        return np.arange(len(given))
    # groupby(...).rolling(...) puts the group's level before the frame's own.
    own = index.get_level_values(-1) if given.nlevels == 1 else index
    if given.is_unique and ((found := given.get_indexer(own)) >= 0).all():
        return np.asarray(found)
    raise InputError(
        f"{place} gives rows that cannot be matched to a ticker and a day. "
        "Return the ticker and date columns, or keep the index of the frame that it is given."
    )


def _finite(column: pd.Series, place: str) -> pa.Array:
    if not holds_numbers(column):
        raise InputError(f"{place}: column {column.name} is {column.dtype}, and a feature is a number.")
    values = column.to_numpy(np.float64, na_value=np.nan)
    return pa.array(values, mask=~np.isfinite(values))
