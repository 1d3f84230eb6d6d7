"""FRED and ALFRED files: a column for each series, a column for each vintage, or a row for each vintage."""

import re
from datetime import date
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.files.synonyms import DATE_NAMES
from foldhouse.warehouse.ingest.macro import Observation, from_spans, series_name
from foldhouse.warehouse.ingest.tables.columns import Column
from foldhouse.warehouse.ingest.tables.folders import name_of, subject_of
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import LINE, read_table

COLUMNS = (
    Column("date", "date", ("observation_date", "period_start_date", *DATE_NAMES)),
    Column("vintage", "date", ("realtime_start", "realtime_start_date", "vintage_date"), required=False),
    Column("vintage_end", "date", ("realtime_end", "realtime_end_date"), required=False),
    Column("series", "text", ("series_id",), required=False),
    Column("value", "number", required=False),
)
VINTAGE_HEADER = re.compile(r"(.+)[_ ]((?:19|20)\d\d)-?(\d\d)-?(\d\d)")


def read_macro(path: Path, options: ReadOptions, series: str | None = None) -> dict[str, list[Observation]]:
    """`series` names a file's only series. By default its header does, or else its name."""
    table = read_table(path, COLUMNS, options, others=None if "value" in options.headers else "number")
    headers = [name for name in table.column_names if name not in (LINE, *(c.name for c in COLUMNS))]
    found: dict[str, list[Observation]] = {}
    for header in ["value"] if "value" in table.column_names else headers:
        for name, observations in _read_rows(path, table, header, series).items():
            found.setdefault(name, []).extend(observations)
    found = {name: rows for name, rows in found.items() if any(row.value is not None for row in rows)}
    if not found:
        raise InputError(f"{path} has dates and no values. Export it again, or pass --column value=NAME.")
    if series and len(found) > 1:
        raise InputError(f"{path} holds {', '.join(found)}, and --series names one. Leave it out.")
    for name, rows in found.items():
        _refuse_two_values(path, name, rows)
    return {series_name(series or name): rows for name, rows in found.items()}


def _read_rows(path: Path, table: pa.Table, header: str, given: str | None) -> dict[str, list[Observation]]:
    name, vintage = _read_header(path, header)
    if "series" in table.column_names and table["series"].null_count < len(table):
        names = pc.fill_null(table["series"], name)
        parts = {each: table.filter(pc.equal(names, each)) for each in pc.unique(names).to_pylist()}
    else:
        parts = {subject_of(path, "series") if header == "value" and not given else name: table}
    return {series_name(each): _observations(path, part, header, vintage) for each, part in parts.items()}


def _read_header(path: Path, header: str) -> tuple[str, date | None]:
    match = VINTAGE_HEADER.fullmatch(header)
    if not match:
        return name_of(path) if header == "value" else header, None
    try:
        return match[1], date(*map(int, match.groups()[1:]))
    except ValueError:
        raise InputError(
            f"{path}: column {header} does not end in a real vintage date. Correct it."
        ) from None


def _observations(path: Path, table: pa.Table, header: str, vintage: date | None) -> list[Observation]:
    periods, values = table["date"].to_pylist(), table[header].to_pylist()
    if "vintage" not in table.column_names:
        return [Observation(period, vintage, value) for period, value in zip(periods, values, strict=True)]
    if table["vintage"].null_count:
        line = table.filter(pc.is_null(table["vintage"]))[LINE][0]
        raise InputError(f"{path}, line {line}: the vintage is empty. Fill it in, or remove the row.")
    ends = table["vintage_end"].to_pylist() if "vintage_end" in table.column_names else [None] * len(table)
    return from_spans(list(zip(periods, table["vintage"].to_pylist(), ends, values, strict=True)))


def _refuse_two_values(path: Path, series: str, rows: list[Observation]) -> None:
    seen: dict[tuple[date, date | None], float | None] = {}
    for period, vintage, value in rows:
        if seen.setdefault((period, vintage), value) != value:
            raise InputError(
                f"{path}: {series} is both {seen[period, vintage]} and {value} for {period}. "
                "Remove one, or pass --column vintage=NAME if they are vintages."
            )
