"""From a file or frame in any layout to checked forecasts."""

import logging
import re
from collections.abc import Collection
from pathlib import Path

import numpy as np
import pandas as pd

from foldhouse.errors import InputError
from foldhouse.settings.score import Asked, Dated, Kind, Units
from foldhouse.warehouse.ingest.files.prices import with_tickers
from foldhouse.warehouse.ingest.forecasts.given import VALUES, Given
from foldhouse.warehouse.ingest.forecasts.layouts import DATED_BY, Table, read_layout
from foldhouse.warehouse.ingest.tables.columns import plain
from foldhouse.warehouse.ingest.tables.frames import UNNAMED_FRAME
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import LINE
from foldhouse.warehouse.tickers import ticker_name

log = logging.getLogger(__name__)

MOST_MODELS, MOST_CELLS, LONGEST_NAME, LONGEST_HORIZON = 5000, 200_000_000, 100, 252
CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
KEY = ["ticker", "horizon", "date"]
FRAME = Path(UNNAMED_FRAME)
# Qlib writes 600096.SS as SH600096.
QLIB_PREFIXES = {".SS": "SH", ".SH": "SH", ".SZ": "SZ", ".BJ": "BJ"}


def read_forecasts(
    source: Path | pd.DataFrame, options: ReadOptions, asked: Asked, loaded: Collection[str]
) -> tuple[Given, Kind, Dated]:
    """The forecasts, what they are, and which day their `date` is. With no name, the model is `forecast`."""
    path, spellings = source if isinstance(source, Path) else FRAME, _spellings(loaded)
    table = read_layout(source, path, options, spellings)
    dated = asked.dated or (Dated.made if table.is_qlib else _dated_by(table.date_header, path))
    kind = asked.kind or (Kind.signal if table.is_qlib and not asked.units else Kind.returns)
    rows = _rows(table, path, asked.ticker)
    rows["ticker"] = rows.ticker.map({name: spellings.get(name, name) for name in rows.ticker.unique()})
    if rows.cutoff.notna().any():
        rows = _of_one_step(rows, path, asked)
    if rows.horizon.isna().all():
        rows["horizon"] = asked.horizon or 1
    _refuse(
        path,
        rows[~rows.horizon.isin(np.arange(1, LONGEST_HORIZON + 1))],
        f"horizon {{row.horizon:g}} is not a whole number of days from 1 to {LONGEST_HORIZON}. Correct it.",
    )
    other_horizon = rows[rows.horizon != (asked.horizon or rows.horizon)]
    _refuse(path, other_horizon, "horizon {row.horizon:g} is not --horizon. Leave that out.")
    given = _as_matrix(rows.astype({"horizon": int}), table, path)
    _check_values(given, path)
    return given, kind, dated


def _spellings(loaded: Collection[str]) -> dict[str, str]:
    qlib = {QLIB_PREFIXES[name[-3:]] + name[:-3]: name for name in loaded if name[-3:] in QLIB_PREFIXES}
    return qlib | {name: name for name in loaded}


def _rows(table: Table, path: Path, ticker: str | None) -> pd.DataFrame:
    if path == FRAME and not (ticker or table.tickers or "ticker" in table.rows.column_names):
        raise InputError(
            "The DataFrame has no ticker column, and its columns are no loaded tickers. Pass a ticker."
        )
    named = table.rows if table.tickers else with_tickers(table.rows, path, ticker)
    rows = named.to_pandas(date_as_object=False).rename(columns={LINE: "line", "target_date": "date"})
    if table.tickers:
        tickers = {column: ticker_name(name) for name, column in table.tickers.items()}
        rows = rows.melt(["date", "line"], var_name="ticker", value_name="y_pred").dropna(subset="y_pred")
        rows = rows.assign(ticker=rows.ticker.map(tickers))
        rows = rows[rows.ticker == ticker_name(ticker)] if ticker else rows
        if rows.empty:
            raise InputError(f"{path} has no forecast{f' of {ticker}' if ticker else ''}. Check its columns.")
    absent = {"horizon": np.nan, "cutoff": pd.NaT, "model": "forecast"}
    return rows.assign(
        **{name: value for name, value in absent.items() if name not in rows or rows[name].isna().all()}
    )


def _of_one_step(rows: pd.DataFrame, path: Path, asked: Asked) -> pd.DataFrame:
    """Nixtla forecasts several days from each cutoff. A price is scored from its cutoff, so one step is chosen."""
    if asked.horizon or asked.units is Units.price:
        step = asked.horizon or 1
        kept = rows[rows.groupby(["ticker", "cutoff"]).date.rank(method="dense") == step]
        if kept.empty:
            raise InputError(f"{path} has no forecast {step} steps after its cutoff. Lower --horizon.")
        reason = f"are not {step} steps after their cutoff; --horizon chooses the step"
    else:
        kept = rows[rows.cutoff == rows.groupby(["ticker", "date"]).cutoff.transform("max")]
        reason = "are forecast again from a later cutoff"
    if len(kept) < len(rows):
        log.warning("%s: left out %s rows that %s.", path, f"{len(rows) - len(kept):,}", reason)
    return kept.copy()


def _as_matrix(rows: pd.DataFrame, table: Table, path: Path) -> Given:
    """In the order of KEY."""
    _refuse(path, rows[rows.model.isna()], "the model is empty. Fill it in, or remove the row.")
    column, written = pd.factorize(rows.model)
    merged, models = pd.factorize(
        pd.Index(list(table.models) or written).str.replace(r"\s+", " ", regex=True)
    )
    if len(models) > MOST_MODELS:
        raise InputError(
            f"{path} names {len(models):,} models, and the limit is {MOST_MODELS:,}. Split the file."
        )
    if unfit := [name for name in models if len(name) > LONGEST_NAME or CONTROL.search(name)]:
        raise InputError(
            f"{path}: a model's name has 1 to {LONGEST_NAME} visible characters. Rename {unfit[0][:40]!r}."
        )
    key = rows.groupby(KEY).ngroup().to_numpy()
    firsts = np.unique(key, return_index=True)[1]
    keys, lines = rows[[*KEY, "cutoff", "line"]].iloc[firsts].reset_index(drop=True), rows.line.to_numpy()
    if (cells := len(keys) * len(models)) > MOST_CELLS:
        raise InputError(
            f"{path} has {cells:,} pairs of a model and a day, over {MOST_CELLS:,}. Split the file."
        )
    if table.models:
        if len(models) < len(table.models):
            raise InputError(f"{path}: two columns have one name, but for spaces. Rename one.")
        names = [name for name in VALUES if any(name in parts for parts in table.models.values())]
        read = {
            name: rows.reindex(columns=[parts.get(name, "") for parts in table.models.values()]).to_numpy(
                float
            )
            for name in names
        }
        place: tuple[np.ndarray, ...] = (key,)
        lines = lines[:, None]
    else:
        read = {name: rows[name].to_numpy(float) for name in VALUES if name in rows}
        place = (key, merged[column])
        firsts = np.unique(key * len(models) + place[1], return_index=True)[1]
    values = {name: np.full((len(keys), len(models)), np.nan) for name in read}
    first_place = tuple(part[firsts] for part in place)
    cell_lines = np.zeros((len(keys), len(models)), np.int64)
    cell_lines[first_place] = lines[firsts]
    for name, matrix in values.items():
        matrix[first_place] = read[name][firsts]
        kept = matrix[place]
        differs = (kept != read[name]) & ~(np.isnan(kept) & np.isnan(read[name]))
        _refuse(
            path,
            rows.loc[differs.reshape(len(rows), -1).any(axis=1), [*KEY, "line"]],
            "a second, different forecast of {row.ticker} for {row.date:%Y-%m-%d}. Keep one, or tell them "
            "apart in a model column.",
        )
    return Given(keys, list(models), values, cell_lines)


def _check_values(given: Given, path: Path) -> None:
    absent = np.full((1, 1), np.nan)
    p_up, lower, upper = (given.values.get(name, absent) for name in VALUES[1:])
    for wrong, shown, problem in (
        ((p_up < 0) | (p_up > 1), p_up, "p_up {:g} is not from 0 to 1. Write it as a fraction."),
        (lower > upper, lower, "y_lower {:g} is above y_upper. Swap the columns."),
    ):
        if wrong.any():
            raise InputError(f"{path}, line {given.lines[wrong][0]}: {problem.format(shown[wrong][0])}")


def _refuse(path: Path, wrong: pd.DataFrame, problem: str) -> None:
    if len(wrong):
        row = wrong.iloc[0]
        raise InputError(f"{path}, line {row.line}: {problem.format(row=row)}")


def _dated_by(header: str, path: Path) -> Dated:
    for dated, names in DATED_BY.items():
        if plain(header) in map(plain, names):
            return dated
    raise InputError(
        f"{path}: {header or 'the first column'} could be the day on which each forecast was made, or the day that it "
        "is for. Pass --dated made if a row uses that day's close, or --dated target if its return ends on that day."
    )
