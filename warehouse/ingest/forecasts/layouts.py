"""Which columns of a file hold forecasts: one (long), one for each model or ticker (wide), Qlib's or Nixtla's."""

import logging
import re
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.errors import InputError
from foldhouse.settings.score import Dated
from foldhouse.warehouse.ingest.files.synonyms import DATE_NAMES, TICKER_NAMES
from foldhouse.warehouse.ingest.files.wide_headers import date_positions
from foldhouse.warehouse.ingest.forecasts.given import VALUES
from foldhouse.warehouse.ingest.tables.columns import UNNAMED, Column, locate, plain
from foldhouse.warehouse.ingest.tables.frames import Frame, table_of
from foldhouse.warehouse.ingest.tables.layout import Cells
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import is_prose, open_table, read_columns
from foldhouse.warehouse.ingest.tables.values import read_values
from foldhouse.wording import some_of

log = logging.getLogger(__name__)

FORECAST_NAMES = (
    *("prediction", "forecast", "pred", "predicted", "yhat", "predicted return", "forecast return"),
    *("signal", "score", "position"),
)
# Headers that say which day they hold. Nixtla's `ds` is the day that is forecast.
DATED_BY = {
    Dated.target: ("target_date", "target day", "ds"),
    Dated.made: (
        "feature_date",
        "made",
        "made on",
        "made at",
        "as of",
        "as of date",
        "signal date",
        "decision date",
    ),
}
DATE = Column("target_date", "date", ("target day", "ds", *DATED_BY[Dated.made], *DATE_NAMES))
COLUMNS = (
    DATE,
    Column("y_pred", "number", FORECAST_NAMES, required=False),
    Column("ticker", "text", (*TICKER_NAMES, "unique_id"), required=False),
    Column("model", "text", ("model name", "variant"), required=False),
    Column("cutoff", "date", required=False),
    *(Column(name, "number", required=False) for name in ("horizon", *VALUES[1:])),
)
QLIB = {"datetime", "instrument", "score"}
# In a wide file these are what happened, or how the test was cut, and no model.
NOT_FORECASTS = re.compile(
    r"y|ytrue|actuals?|reali[sz]ed|label\d*|target|outcome|(log)?ret(urns?)?|open|high|low|(adj)?close|price|volume|fold"
)
# Nixtla's names for the parts of a model's distribution.
PART = re.compile(r"(?P<model>.+)-(?P<part>median|(lo|hi)-[\d.]+)")
BOUNDS = {"lo-95": "y_lower", "hi-95": "y_upper"}


@dataclass(frozen=True)
class Table:
    """`rows` has those of COLUMNS that the file has. A wide file's further columns are named by `Column.name`."""

    rows: pa.Table
    date_header: str
    is_qlib: bool = False
    tickers: dict[str, str] = field(default_factory=dict)  # the column of each ticker
    models: dict[str, dict[str, str]] = field(default_factory=dict)  # of each model, for each of its VALUES


def read_layout(
    source: Path | pd.DataFrame, path: Path, options: ReadOptions, loaded: Collection[str]
) -> Table:
    """`loaded` holds the spellings of the tickers that a column may be named after."""
    cells = _open(source, path, options)
    header = [name.strip() for name in cells.layout.header]
    found = locate(header, COLUMNS, options.headers)
    dates = date_positions(header, DATE, options.headers)
    beside = [at for at, name in enumerate(header) if at not in dates and plain(name) not in UNNAMED]
    by_ticker = bool(dates) and 2 * sum(header[at].upper() in loaded for at in beside) > len(beside)
    if DATE.name not in found and not by_ticker and (not dates or dates[0] in found.values()):
        shown = some_of(header, 12)
        raise InputError(f"{path}: no {DATE.name} column among [{shown}]. Pass --column {DATE.name}=NAME.")
    if "y_pred" in found and not by_ticker:
        reading = read_columns(path, _with_numbers(cells, [found["y_pred"]]), COLUMNS, options)
        if note := reading.note():
            log.warning("%s: %s", path, note)
        is_qlib = {*reading.sources.values()} >= QLIB
        return Table(reading.table, reading.sources.get(DATE, DATE.name), is_qlib)

    found = (
        {DATE.name: dates[0]} if by_ticker else {DATE.name: dates[0] if dates else found[DATE.name]} | found
    )
    others = [at for at in beside if at not in found.values()]
    cells = _with_numbers(cells, others)
    others = [at for at in others if not is_prose(cells.columns[at], "number")]
    if twice := pd.Index(header)[others][pd.Index(header)[others].duplicated()].tolist():
        raise InputError(f"{path}: two columns are called {twice[0]}. Rename or remove one.")
    names = [header[at] for at in others]
    tickers = {name: _column(name) for name in names if by_ticker}
    models = {} if by_ticker or "model" in found else _models(names)
    if not (read := {*tickers.values(), *(name for parts in models.values() for name in parts.values())}):
        raise InputError(
            f"{path}: no y_pred column among [{some_of(header, 12)}]. Pass --column y_pred=NAME."
        )
    wanted = {column: found[column.name] for column in COLUMNS if column.name in found}
    wanted |= {Column(_column(header[at]), "number"): at for at in others if _column(header[at]) in read}
    unread = [header[at] for at in sorted({*beside} - {*wanted.values()})]
    log.info(
        "%s: each of these columns is read as one %s: %s.%s",
        path,
        "ticker" if by_ticker else "model",
        some_of([*tickers, *models], 6),
        f" Not read: {some_of(unread, 6)}." if unread else "",
    )
    date_header = DATE.name if DATE.name in options.headers else header[found[DATE.name]]
    return Table(read_values(path, cells, wanted, options)[0], date_header, False, tickers, models)


def _column(header: str) -> str:
    """A name that none of COLUMNS has, and that reads well in a message."""
    return f"column {header}"


def _models(headers: list[str]) -> dict[str, dict[str, str]]:
    names = {name for name in headers if not NOT_FORECASTS.fullmatch(plain(name))}
    parts = {name: part for name in names if (part := PART.fullmatch(name)) and part["model"] in names}
    models = {name: {"y_pred": _column(name)} for name in headers if name in names and name not in parts}
    for name, part in parts.items():
        if part["part"] in BOUNDS and part["model"] in models:
            models[part["model"]][BOUNDS[part["part"]]] = _column(name)
    return models


def _open(source: Path | pd.DataFrame, path: Path, options: ReadOptions) -> Cells:
    if isinstance(source, Path):
        return open_table(source, COLUMNS, options, or_tickers=True)
    names = ["_".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in source.columns]
    levels = [_level_name(source.index.get_level_values(at)) for at in range(source.index.nlevels)]
    frame = Frame.of(table_of(source.set_axis(names, axis=1).rename_axis(levels)), str(path))
    return open_table(frame, COLUMNS, options, or_tickers=True)


def _level_name(level: pd.Index) -> object:
    """A level that holds dates is the date, whatever it is called."""
    is_known = any(column.answers_to(str(level.name)) for column in COLUMNS)
    return (
        "date" if level.inferred_type in ("datetime64", "datetime", "date") and not is_known else level.name
    )


def _with_numbers(cells: Cells, positions: list[int]) -> Cells:
    """A rule such as `fast > slow` is saved as True and False."""
    columns = list(cells.columns)
    for at in positions:
        if any(str(cell).lower() in ("true", "false") for cell in columns[at][-2:].to_pylist()):
            text = pc.utf8_lower(columns[at].cast(pa.string()))
            columns[at] = pc.replace_substring(pc.replace_substring(text, "true", "1"), "false", "0")
    return replace(cells, columns=columns)
