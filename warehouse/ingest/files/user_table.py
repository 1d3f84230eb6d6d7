"""A user's own table: rows by ticker, by CIK or for the whole market, each with the instant that it became public."""

import re
import unicodedata
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.files.synonyms import DATE_NAMES, PERMANENT_NAMES, TICKER_NAMES
from foldhouse.warehouse.ingest.tables.columns import UNNAMED, Column, locate, plain
from foldhouse.warehouse.ingest.tables.faults import tidy
from foldhouse.warehouse.ingest.tables.layout import Cells
from foldhouse.warehouse.ingest.tables.numbers import mostly_numbers
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import LINE, open_table, read_columns
from foldhouse.warehouse.ingest.tables.values import CLOCK_NAMES
from foldhouse.warehouse.ingest.user_rows import KEYS, TableFile
from foldhouse.warehouse.tickers import ticker_name
from foldhouse.warehouse.user_tables import KeyedBy

KNOWN_NAMES = (
    *("known on", "available at", "available date", "published at", "published", "publication date"),
    *(
        "released at",
        "release date",
        "accepted",
        "filed",
        "filing date",
        "announcement date",
        "realtime_start",
    ),
)
DAY_NAMES = (
    *(name for name in DATE_NAMES if name not in ("t", *CLOCK_NAMES)),
    "period end",
    "as of",
    "month",
)
KNOWN_AT = Column("known_at", "instant", KNOWN_NAMES, required=False)
DATE = Column("date", "date", DAY_NAMES, required=False)
TICKER = Column("ticker", "text", TICKER_NAMES, required=False, preferred=PERMANENT_NAMES)
CIK = Column("cik", "text", ("cik_str", "central index key"), required=False)
UNDATED = (
    "{}: nothing says when each row became public, so it could not be kept out of earlier days. Give it a column "
    "known_at, or name one with --column known_at=NAME, or pass --lag DAYS if each row came out that many "
    "days after its date."
)
TRUTHS = pa.array(["false", "true"])


def read_user_table(
    path: Path, options: ReadOptions, lag: int | None, ticker: str | None = None
) -> TableFile:
    """`lag` is in calendar days, after known_at if the file has one. `ticker` is for a file of one stock."""
    cells, keys = _open(path, options, lag)
    found = locate(cells.layout.header, keys, options.headers)
    others = _other_columns(path, cells, found, options.wide)
    columns = list(cells.columns)
    for column, at in others.items():
        columns[at] = _as_numbers(columns[at]) if column.kind == "number" else columns[at]
    picks = {column.name: cells.layout.header[at].strip() for column, at in others.items()}
    table = read_columns(
        path,
        replace(cells, columns=columns),
        [*keys, *others],
        replace(options, headers={**options.headers, **picks}),
    ).table
    rows = table.to_pandas(date_as_object=False)
    if not others:
        raise InputError(f"{path} has dates and no values. Add a column of numbers.")
    if lag == 0 and "known_at" not in found and _has_times(cells.columns[found["date"]]):
        name = cells.layout.header[found["date"]]
        raise InputError(
            f"{path}: {name} has times of day, which --lag 0 would ignore. Pass --column known_at={name}."
        )
    rows["stated_at"], rows["date"] = _instants(path, rows, options.timezone, lag or 0)
    kinds = {column.name: column.kind for column in others}
    if options.wide:
        rows = rows.melt(["date", "stated_at", LINE], list(kinds), var_name="ticker").dropna(subset="value")
        kinds = {"value": "number"}
    keyed_by, rows["entity"] = _entities(path, rows, "cik" in options.headers, ticker)
    rows = _without_copies(path, rows, list(kinds), keyed_by)
    numbers, texts = ([name for name in kinds if kinds[name] == kind] for kind in ("number", "text"))
    return TableFile(str(path), keyed_by, numbers, texts, rows[[*KEYS, *kinds]])


def column_name(header: str) -> str:
    """As it can be typed in SQL and after --try: `Short Interest (%)` is short_interest."""
    return re.sub(r"\W+", "_", unicodedata.normalize("NFKC", header).casefold()).strip("_")


def _open(path: Path, options: ReadOptions, lag: int | None) -> tuple[Cells, list[Column]]:
    """The cells, and the columns that are not values. One column of time is required in every row."""
    entities = [] if options.wide else [TICKER, CIK]
    by_date = [replace(DATE, required=True), KNOWN_AT, *entities]
    by_known_at = [replace(KNOWN_AT, required=True), DATE, *entities]
    try:
        cells = open_table(path, by_known_at, options)
        at = locate(cells.layout.header, by_known_at, options.headers)["known_at"]
        # An index with no name is a date, if anything.
        if plain(cells.layout.header[at]) not in UNNAMED or "known_at" in options.headers:
            return cells, by_known_at
    except InputError as error:
        if "no known_at column" not in str(error):
            raise
    if lag is None:
        raise InputError(UNDATED.format(path))
    return open_table(path, by_date, options), by_date


def _other_columns(path: Path, cells: Cells, found: dict[str, int], are_tickers: bool) -> dict[Column, int]:
    others: dict[Column, int] = {}
    headers = dict.fromkeys(("ticker", "cik", "date", "known_at", *KEYS), "one of Foldhouse's own")
    for at, header in enumerate(cells.layout.header):
        is_clock = "known_at" in found and plain(header) in CLOCK_NAMES
        if at in found.values() or plain(header) in UNNAMED or is_clock:
            continue
        name = ticker_name(header) if are_tickers else column_name(header)
        if not name or name in headers:
            taken = f"which is also the name of {headers[name]}" if name else "which is no name"
            raise InputError(f"{path}: the column {header} would be called '{name}', {taken}. Rename it.")
        headers[name] = header
        is_number = are_tickers or mostly_numbers(_as_numbers(cells.columns[at]))
        others[Column(name, "number" if is_number else "text", required=False)] = at
    return others


def _as_numbers(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """True and false as 1 and 0."""
    if pa.types.is_boolean(cells.type):
        return cells.cast(pa.float64())
    if pa.types.is_string(cells.type):
        truths = pc.index_in(pc.ascii_lower(text := tidy(cells)), TRUTHS)
        return truths if truths.null_count == text.null_count else cells
    return cells


def _has_times(cells: pa.ChunkedArray) -> bool:
    times = pc.extract_regex(cells.cast(pa.string()), r"[T ](?P<time>\d\d?:\d\d)")
    return bool(set(pc.unique(pc.struct_field(times, "time")).to_pylist()) - {None, "00:00", "0:00"})


def _instants(path: Path, rows: pd.DataFrame, zone: str | None, lag: int) -> tuple[pd.Series, pd.Series]:
    """When each row became public, and its date. A known_at with no time of day counts from that day's end."""
    if "known_at" not in rows:
        starts = (rows["date"] + pd.Timedelta(days=lag)).dt.tz_localize(
            zone or "UTC", ambiguous=False, nonexistent="shift_forward"
        )
        return starts.dt.tz_convert("UTC"), rows["date"]
    known_at = rows["known_at"]
    is_exact = known_at.dt.tz is not None and not zone
    clock = (known_at.dt.tz_convert(zone) if zone else known_at).dt.tz_localize(None)
    day = clock.dt.normalize()
    if known_at.dt.tz is None and (clock != day).any():
        line, time = rows.loc[clock != day, [LINE, "known_at"]].iloc[0]
        raise InputError(f"{path}, line {line}: known_at {time} has no zone. Pass --timezone, such as UTC.")
    delay = pd.to_timedelta(lag + ((clock == day) & (not is_exact)).astype(int), unit="D")
    return pd.to_datetime(known_at, utc=True) + delay, rows["date"].fillna(day) if "date" in rows else day


def _entities(
    path: Path, rows: pd.DataFrame, prefers_cik: bool, ticker: str | None
) -> tuple[KeyedBy, pd.Series | str]:
    key: KeyedBy = "ticker" if "ticker" in rows and not prefers_cik else "cik" if "cik" in rows else "market"
    if ticker and key != "market":
        raise InputError(
            f"{path} has a column of {key}s, and --ticker is for a file with none. Leave it out."
        )
    if key == "market":
        return ("ticker", ticker_name(ticker)) if ticker else (key, "")
    written = rows[key]
    digits = written.str.extract(r"(?i)^(?:CIK)?0*(\d{1,10})(?:\.0)?$")[0] if key == "cik" else written
    if digits.isna().any():
        line, cell = rows.loc[digits.isna(), [LINE, key]].iloc[0]
        problem = "is empty" if pd.isna(cell) else f"{cell!r} is not a number of up to ten digits"
        raise InputError(f"{path}, line {line}: {key} {problem}. Correct it, or remove the row.")
    return key, digits if key == "cik" else written.map(
        {name: ticker_name(name) for name in written.unique()}
    )


def _without_copies(path: Path, rows: pd.DataFrame, values: list[str], keyed_by: KeyedBy) -> pd.DataFrame:
    rows = rows.drop_duplicates([*KEYS, *values])
    if (is_twin := rows.duplicated(list(KEYS))).any():
        twin = rows[is_twin].iloc[0]
        first = rows[np.logical_and.reduce([rows[key] == twin[key] for key in KEYS])].iloc[0]
        remedy = (
            "If they are about different stocks, pass --column ticker=NAME."
            if keyed_by == "market"
            else "Keep one, or give a revision its own known_at."
        )
        raise InputError(
            f"{path}: lines {first[LINE]} and {twin[LINE]} give different values for "
            f"{twin['entity'] or 'the market'} on {twin['date']:%Y-%m-%d}, public at the same time. {remedy}"
        )
    return rows
