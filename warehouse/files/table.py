"""The one reader: a path and the wanted columns in, a typed table out, or an error that names the line."""

import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.errors import InputError
from foldhouse.warehouse.files.cells import read_cells
from foldhouse.warehouse.files.columns import UNNAMED, Column, Kind, locate, plain
from foldhouse.warehouse.files.faults import CellError, first_true, tidy
from foldhouse.warehouse.files.layout import Cells, Layout
from foldhouse.warehouse.files.numbers import parse_numbers
from foldhouse.warehouse.files.options import ReadOptions
from foldhouse.warehouse.files.stamps import parse_dates, parse_instants
from foldhouse.workspace import CLUTTER

LINE = "_line"
SUFFIXES = (".csv", ".tsv", ".txt", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls")
SUMMARY = re.compile(r"(grand )?totals?|sum|summe|gesamt|average|mean|highest|lowest|合计", re.IGNORECASE)
# AAPL (1).csv.gz, as a browser names a second download.
FILE_ENDING = re.compile(
    r"( ?\(\d+\))?(\.(csv|tsv|txt|parquet|pq|xlsx|xlsm|json|dat))?(\.gz)?$", re.IGNORECASE
)
NOTE_ROWS = 20
NO_OPTIONS = ReadOptions()


def find_files(paths: Iterable[Path], suffixes: Sequence[str] = SUFFIXES) -> list[Path]:
    """The files named, and the tables in and below the folders named, in order of name."""
    files: list[Path] = []
    for path in (Path(path).expanduser() for path in paths):
        if not path.exists():
            raise InputError(f"{path} does not exist.")
        found = _tables_in(path, tuple(suffixes)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no file that ends in {', '.join(suffixes)}.")
        files += found
    return list(dict.fromkeys(files))


def _tables_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(CLUTTER)]
        names = [name for name in names if not name.lower().startswith(("readme", "license", *CLUTTER))]
        found += [Path(parent, name) for name in names if name.lower().removesuffix(".gz").endswith(suffixes)]
    return sorted(found)


def name_of(path: Path) -> str:
    return FILE_ENDING.sub("", path.name, count=1)


def read_table(
    path: Path, columns: Sequence[Column], options: ReadOptions = NO_OPTIONS, others: Kind | None = None
) -> pa.Table:
    """The wanted columns that the file has, under their own names, and each row's line number as `LINE`.

    Text is string, a number float64 (NULL for a blank, never NaN), a date date32, and an instant
    timestamp[us]: in UTC if its zone is known, else with none. With `others`, every further column
    comes too, as that kind and under its header.
    """
    if unknown := options.headers.keys() - {column.name for column in columns}:
        raise InputError(f"--column {min(unknown)}: choose from {', '.join(c.name for c in columns)}.")
    try:
        cells = _one_ticker_a_row(read_cells(path, columns, options))
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror or error}.") from None
    header = cells.layout.header
    found = locate(header, columns, options.headers)
    wanted = {column: found[column.name] for column in columns if column.name in found}
    for at, name in enumerate(header if others else []):
        if (
            others
            and at not in found.values()
            and plain(name) not in UNNAMED
            and not _is_prose(cells.columns[at], others)
        ):
            wanted[Column(name.strip(), others, required=False)] = at
    names = [plain(name) for name in header]
    for column, at in wanted.items():
        if (
            names[at]
            and names.count(names[at]) > 1
            and header.count(options.headers.get(column.name, "")) != 1
        ):
            raise InputError(f"{path}: two columns are called {header[at].strip()}. Rename or remove one.")
    cells = _without_notes(cells, wanted)
    if not len(cells.lines):
        raise InputError(f"{path} has a header and no rows. Export it again.")
    try:
        return pa.table(_parse(cells, wanted, options) | {LINE: cells.lines})
    except CellError as error:
        raise InputError(f"{path}, line {cells.lines[error.row]}: {error}") from None
    except pa.ArrowException as error:
        raise InputError(f"{path} has a column that cannot be read: {error}.") from None


def _is_prose(cells: pa.ChunkedArray, kind: Kind) -> bool:
    """Remarks beside columns of numbers or dates."""
    if kind == "text" or not pa.types.is_string(cells.type):
        return False
    return pc.any(pc.match_substring_regex(tidy(cells), r"^\W*\d")).as_py() is False


def _parse(cells: Cells, wanted: dict[Column, int], options: ReadOptions) -> dict[str, pa.ChunkedArray]:
    numbers = {column.name: cells.columns[at] for column, at in wanted.items() if column.kind == "number"}
    unread = {
        plain(name): cells.columns[at]
        for at, name in enumerate(cells.layout.header)
        if at not in wanted.values()
    }
    parsed = {}
    for column, at in wanted.items():
        values = cells.columns[at]
        if column.kind == "date":
            rest = [
                cells.columns[other] for each, other in wanted.items() if each.kind == "date" and other != at
            ]
            parsed[column.name] = _dates_beside(column.name, values, rest, options)
        elif column.kind == "instant":
            clock = next(
                (unread[name] for name in ("time", "zeit", "uhrzeit", "时间") if name in unread), None
            )
            parsed[column.name] = parse_instants(column.name, _with_clock(values, clock), options)
        elif column.kind == "text":
            text = pc.utf8_trim_whitespace(values.cast(pa.string()))
            parsed[column.name] = pc.if_else(pc.equal(text, ""), None, text)
        if column.required and column.name in parsed and parsed[column.name].null_count:
            row = first_true(pc.is_null(parsed[column.name])) or 0
            raise CellError(row, f"{column.name} is empty. Fill it in, or remove the row.")
    parsed |= parse_numbers(numbers, list(unread.values()), options.decimal, cells.implies_point)
    return {column.name: parsed[column.name] for column in wanted}


def _dates_beside(
    name: str, cells: pa.ChunkedArray, rest: list[pa.ChunkedArray], options: ReadOptions
) -> pa.ChunkedArray:
    """Where a column leaves the order of day and month open, the file's other dates may settle it."""
    try:
        return parse_dates(name, cells, options)
    except CellError:
        chunks = [chunk for column in (cells, *rest) if column.type == cells.type for chunk in column.chunks]
        with suppress(CellError):
            return parse_dates(name, pa.chunked_array(chunks, cells.type), options)[: len(cells)]
        raise


def _with_clock(days: pa.ChunkedArray, clock: pa.ChunkedArray | None) -> pa.ChunkedArray:
    """Join a date column to a separate time column."""
    if clock is None:
        return days
    text, times = (pc.utf8_trim_whitespace(cells.cast(pa.string())) for cells in (days, clock))
    if pc.any(pc.match_substring(text[:NOTE_ROWS], ":")).as_py():
        return days
    times = pc.replace_substring_regex(times, r"^(\d\d?)(\d\d)(\d\d)$", r"\1:\2:\3")
    times = pc.replace_substring_regex(times, r"^(\d\d?)(\d\d)$", r"\1:\2")
    return pc.binary_join_element_wise(text, times, " ")


def _one_ticker_a_row(cells: Cells) -> Cells:
    """Stack a table that has one block of columns for each ticker."""
    header, tickers = cells.layout.header, cells.layout.tickers
    if tickers is None:
        return cells
    blocks: dict[str, dict[str, pa.ChunkedArray]] = {}
    for ticker, field, column in zip(tickers[1:], header[1:], cells.columns[1:], strict=True):
        blocks.setdefault(ticker, {header[0]: cells.columns[0]})[field] = column
    # A column that someone added beside the blocks is no ticker.
    widest = max(map(len, blocks.values()))
    blocks = {ticker: block for ticker, block in blocks.items() if ticker and len(block) >= min(widest, 3)}
    tables = [
        pa.table(block | {"Ticker": pa.repeat(ticker, len(cells.lines))}) for ticker, block in blocks.items()
    ]
    stacked = pa.concat_tables(tables, promote_options="permissive")
    layout = Layout(stacked.column_names, cells.layout.first_row)
    return replace(cells, layout=layout, columns=stacked.columns, lines=np.tile(cells.lines, len(blocks)))


def _without_notes(cells: Cells, wanted: dict[Column, int]) -> Cells:
    """Drop empty rows, repeats of the header, units below it, and totals or credits at the end."""
    column, at = min(
        wanted.items(), key=lambda item: (not item[0].required, item[0].kind in ("text", "number"))
    )
    key = cells.columns[at]
    if not pa.types.is_string(key.type) or not len(key):
        return cells
    # The usual case: every key is a date that starts with a digit.
    span = pc.min_max(key).as_py()
    if (
        not key.null_count
        and span["min"][:1].isdigit()
        and span["max"][:1].isdigit()
        and column.kind != "text"
    ):
        return cells
    keep = np.zeros(len(key), bool)
    for position in wanted.values():
        keep |= (
            pc.not_equal(pc.utf8_trim_whitespace(cells.columns[position].cast(pa.string())), "")
            .fill_null(False)
            .to_numpy()
        )
    keep &= (
        pc.not_equal(pc.utf8_trim(key, " \ufeff"), cells.layout.header[at].strip()).fill_null(True).to_numpy()
    )
    typed = [position for each, position in wanted.items() if each.kind != "text"]
    rows = np.flatnonzero(keep)
    for edge in (rows[:NOTE_ROWS], rows[::-1][:NOTE_ROWS]):
        for row in edge:
            texts = [str(values[row].as_py() or "").strip() for values in cells.columns]
            if not _is_note(texts, at, typed, column.kind):
                break
            keep[row] = False
    return replace(cells, columns=[values.filter(keep) for values in cells.columns], lines=cells.lines[keep])


def _is_note(row: list[str], key: int, typed: list[int], key_kind: Kind) -> bool:
    filled = [cell for cell in row if cell]
    if key_kind == "text":
        return bool(filled) and filled[0].startswith(("#", "```"))
    if not filled or (SUMMARY.match(filled[0]) and not re.search(r"\d", row[key])):
        return True
    # A sentence, or a row of units. Month names alone do not make a sentence.
    return not any(re.match(r"\W*\d|[^\W\d]+\W+\d+\W+\d|\w+, \w+ \d", row[at]) for at in typed)
