"""The one reader: a path and the wanted columns in, a typed table out, or an error that names the line."""

import logging
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.files.wide import read_blocks
from foldhouse.warehouse.ingest.tables.cells import read_cells
from foldhouse.warehouse.ingest.tables.columns import UNNAMED, Column, Kind, locate, plain
from foldhouse.warehouse.ingest.tables.faults import tidy
from foldhouse.warehouse.ingest.tables.layout import Cells, Wanted
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.reading import Reading
from foldhouse.warehouse.ingest.tables.values import LINE, clock_position, read_values
from foldhouse.wording import some_of

__all__ = ["LINE", "NO_OPTIONS", "is_prose", "open_table", "read_columns", "read_table"]

log = logging.getLogger(__name__)

NO_OPTIONS = ReadOptions()


def read_table(
    path: Path, columns: Sequence[Column], options: ReadOptions = NO_OPTIONS, others: Kind | None = None
) -> pa.Table:
    """The wanted columns that the file has, under their own names, and each row's line number as `LINE`.

    Text is string, a number float64 (NULL for a blank, never NaN), a date date32, and an instant
    timestamp[us]: in UTC if its zone is known, else with none. With `others`, every further column
    comes too, as that kind and under its header. Columns that are not read are named in the log.
    """
    reading = read_columns(path, open_table(path, columns, options), columns, options, others)
    if note := reading.note():
        log.warning("%s: %s", path, note)
    return reading.table


def open_table(
    path: Path, columns: Sequence[Column], options: ReadOptions, *, or_tickers: bool = False
) -> Cells:
    if unknown := options.headers.keys() - {column.name for column in columns}:
        raise InputError(f"--column {min(unknown)}: choose from {', '.join(c.name for c in columns)}.")
    try:
        cells = read_cells(path, Wanted(columns, options.headers, or_tickers), options)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    for header, values in options.where.items():
        cells = _rows_where(path, cells, header, values)
    return cells


def read_columns(
    path: Path, cells: Cells, columns: Sequence[Column], options: ReadOptions, others: Kind | None = None
) -> Reading:
    if cells.layout.tickers is not None:
        return read_blocks(path, cells, columns, options)
    header = [name.strip() for name in cells.layout.header]
    found = locate(header, columns, options.headers)
    wanted = {column: found[column.name] for column in columns if column.name in found}
    for at, name in enumerate(header if others else []):
        if (
            others
            and at not in found.values()
            and plain(name) not in UNNAMED
            and not is_prose(cells.columns[at], others)
        ):
            wanted[Column(name, others, required=False)] = at
    _refuse_twins(path, header, wanted, options.headers)
    table, cells = read_values(path, cells, wanted, options)
    read = {*wanted.values(), clock_position(cells, wanted)}
    picked = {plain(name) for name in options.where}
    unread = [
        (name or f"column {at + 1}", cells.columns[at])
        for at, name in enumerate(header)
        if at not in read and plain(name) not in picked and not _is_index(name, at)
    ]
    sources = {column: header[at] for column, at in wanted.items() if column.name not in options.headers}
    return Reading(table, sources, unread)


def _is_index(name: str, at: int) -> bool:
    return plain(name) in UNNAMED and (at == 0 or name.startswith("__"))


def _refuse_twins(
    path: Path, header: list[str], wanted: dict[Column, int], chosen: Mapping[str, str]
) -> None:
    counts = Counter(map(plain, header))
    for column, at in wanted.items():
        if (
            plain(header[at])
            and counts[plain(header[at])] > 1
            and header.count(chosen.get(column.name, "\0")) != 1
        ):
            raise InputError(f"{path}: two columns are called {header[at]}. Rename or remove one.")


def is_prose(cells: pa.ChunkedArray, kind: Kind) -> bool:
    """Remarks beside columns of numbers or dates."""
    if kind == "text" or not pa.types.is_string(cells.type):
        return False
    return pc.any(pc.match_substring_regex(tidy(cells), r"^\W*\d")).as_py() is False


def _rows_where(path: Path, cells: Cells, header: str, values: Sequence[str]) -> Cells:
    names = [plain(name) for name in cells.layout.header]
    if plain(header) not in names:
        shown = some_of(cells.layout.header, 12)
        raise InputError(f"{path}: no column is called {header} among [{shown}]. Correct --where.")
    text = pc.utf8_upper(pc.utf8_trim_whitespace(cells.columns[names.index(plain(header))].cast(pa.string())))
    keep = pc.is_in(text.fill_null(""), pa.array([value.upper() for value in values])).to_numpy()
    if not keep.any():
        held = some_of(pc.unique(text).drop_null().to_pylist(), 8)
        raise InputError(f"{path}: {header} holds {held}, and never {values[0]}. Correct --where.")
    return replace(cells, columns=[column.filter(keep) for column in cells.columns], lines=cells.lines[keep])
