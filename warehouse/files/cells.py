"""Turn a text, Excel or Parquet file into columns of cells under a header."""

import csv
import gzip
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv as arrow_csv
from numpy.typing import NDArray

from foldhouse.errors import InputError
from foldhouse.warehouse.files.columns import Column, locate
from foldhouse.warehouse.files.layout import HEAD_ROWS, Layout, explain_missing, find_layout
from foldhouse.warehouse.files.options import ReadOptions

MAX_TEXT_BYTES = 2 * 10**9
MAX_WORKBOOK_BYTES = 500 * 10**6
MAX_PARQUET_ROWS = 50_000_000
HEAD_CHARACTERS = 1 << 20
SEPARATORS = ",;\t| "
TWO_LEVEL_NAME = re.compile(r"\('(.*)', '(.*)'\)")


@dataclass(frozen=True)
class Cells:
    layout: Layout
    columns: list[pa.ChunkedArray]
    lines: NDArray[np.int64]
    # True where the format itself implies a decimal point.
    implies_point: bool = False


def read_cells(path: Path, columns: Sequence[Column], options: ReadOptions) -> Cells:
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path, columns, options)
    if suffix in (".xlsx", ".xlsm"):
        return _read_workbook(path, columns, options)
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: {suffix} files are not read. Save it as .xlsx or CSV.")
    if suffix == ".zip":
        raise InputError(f"{path}: unpack it, and load the files inside.")
    return _read_delimited(path, columns, options)


def read_text(path: Path, encoding: str) -> str:
    try:
        return _read_bytes(path).decode(encoding).removeprefix("\ufeff")
    except UnicodeError:
        raise InputError(
            f"{path} is not {encoding} text. Pass --encoding with its own, such as cp1252, gbk or utf-16."
        ) from None


def _read_bytes(path: Path) -> bytes | bytearray:
    too_large = InputError(
        f"{path} holds over {MAX_TEXT_BYTES / 1e9:g} GB of text. Split it, or use Parquet."
    )
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise too_large
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    data = bytearray()
    try:
        with gzip.open(path) as stream:
            while block := stream.read(1 << 22):
                data += block
                if len(data) > MAX_TEXT_BYTES:
                    raise too_large
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{path} is not a whole gzip file ({error}). Download it again.") from None
    return data


def _read_delimited(path: Path, columns: Sequence[Column], options: ReadOptions) -> Cells:
    text = read_text(path, options.encoding)
    head = list(islice(io.StringIO(text[: _head_length(text)], newline=""), HEAD_ROWS))
    if any("\0" in line for line in head):
        raise InputError(f"{path} is not {options.encoding} text. Pass --encoding, such as utf-16-le.")
    tried: list[list[str]] = []
    try:
        for separator in SEPARATORS:
            rows = [next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in head]
            if layout := find_layout(rows, columns, options.headers):
                break
            tried += rows if separator != " " else []
        else:
            raise InputError(f"{path}: {explain_missing(tried, columns, options.headers)}")
    except csv.Error as error:
        raise InputError(f"{path} is not a table: {error}.") from None
    quoted = '"' in text
    spaced = separator == " " or any(f'{separator} "' in line for line in head)
    body = text[sum(map(len, head[: layout.first_row])) :].encode()
    del text
    cells = None if spaced else _parse_regular(body, separator, layout, quoted)
    if cells is None:
        reader = csv.reader(
            io.TextIOWrapper(io.BytesIO(body), "utf-8", newline=""),
            delimiter=separator,
            skipinitialspace=True,
            strict=True,
        )
        numbered = ((layout.first_row + reader.line_num, row) for row in reader)
        try:
            cells = _gather(path, numbered, layout, locate(layout.header, columns, options.headers), columns)
        except csv.Error as error:
            line = layout.first_row + reader.line_num
            raise InputError(f"{path}, line {line}: {error}. Look for a stray quotation mark.") from None
    # Commas part bare cells only where they are not the decimal mark. <CLOSE> is MetaStock's fixed format.
    return replace(cells, implies_point=(separator == "," and not quoted) or layout.header[0][:1] == "<")


def _head_length(text: str) -> int:
    end = 0
    for _ in range(HEAD_ROWS):
        end = text.find("\n", end, HEAD_CHARACTERS) + 1
        if not end:
            return HEAD_CHARACTERS
    return end


def _parse_regular(body: bytes, separator: str, layout: Layout, quoted: bool) -> Cells | None:
    """The fast way, for a file in which every line is one row as wide as the header."""
    names = [str(at) for at in range(len(layout.header))]
    try:
        table = arrow_csv.read_csv(
            pa.BufferReader(body),
            arrow_csv.ReadOptions(column_names=names, use_threads=len(body) > 1 << 22),
            arrow_csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()),
                null_values=[""],
                strings_can_be_null=True,
                check_utf8=False,
            ),
        )
    except pa.ArrowInvalid:
        return None
    if quoted and len(table) != body.count(b"\n") + (not body.endswith(b"\n")):
        return None
    return Cells(layout, table.columns, np.arange(len(table)) + layout.first_row + 1)


def _gather(
    path: Path,
    rows: Iterable[tuple[int, Sequence[str]]],
    layout: Layout,
    found: dict[str, int],
    columns: Sequence[Column],
) -> Cells:
    """Square up ragged rows. A cell too many or too few may have shifted the others, so it is refused."""
    width = len(layout.header)
    last_number = max((found.get(c.name, 0) for c in columns if c.kind == "number"), default=0)
    lines, kept = [], []
    for line, row in rows:
        if len(row) != width:
            has_values = sum(bool(re.match(r"\W*\d", cell)) for cell in row) > 1
            if has_values and (len(row) <= last_number or any(cell.strip() for cell in row[width:])):
                raise InputError(
                    f"{path}, line {line}: {len(row)} cells under a header of {width}. "
                    "Complete the row, or put quotes around numbers that hold the separator."
                )
            row = [*row, *[""] * width][:width]
        lines.append(line)
        kept.append(row)
    cells = [pa.chunked_array([[row[at] or None for row in kept]], pa.string()) for at in range(width)]
    return Cells(layout, cells, np.array(lines, np.int64))


def _read_workbook(path: Path, columns: Sequence[Column], options: ReadOptions) -> Cells:
    """The one sheet that has the wanted header."""
    sheets = _read_sheets(path)
    layouts = {name: find_layout(rows, columns, options.headers) for name, rows in sheets.items()}
    tables = {name: layout for name, layout in layouts.items() if layout}
    if not tables:
        heads = list(chain.from_iterable(rows[:HEAD_ROWS] for rows in sheets.values()))
        raise InputError(f"{path}: {explain_missing(heads, columns, options.headers)}")
    if len(tables) > 1:
        raise InputError(f"{path}: sheets {', '.join(tables)} each hold a table. Save each as its own file.")
    [(name, layout)] = tables.items()
    width = len(layout.header)
    rows = ((line, row[:width]) for line, row in enumerate(sheets[name], 1) if line > layout.first_row)
    return _gather(path, rows, layout, {}, columns)


def _read_sheets(path: Path) -> dict[str, list[list[str]]]:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{path} unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB. Save it as CSV.")
        sheets = {}
        with path.open("rb") as stream, warnings.catch_warnings(action="ignore"):
            for sheet in openpyxl.load_workbook(stream, read_only=True, data_only=True).worksheets:
                sheet.reset_dimensions()
                rows = [[_cell_text(value) for value in row] for row in sheet.values]
                width = max(map(len, rows[:HEAD_ROWS]), default=0)
                sheets[sheet.title] = [row + [""] * (width - len(row)) for row in rows]
        return sheets
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, SyntaxError) as error:
        raise InputError(f"{path} is not an Excel workbook ({error}). Save it again as .xlsx.") from None


def _cell_text(value: object) -> str:
    if isinstance(value, float):
        # A fourth decimal keeps 119.38 stored as 119.380 from being read as thousands.
        return str(int(value)) if value.is_integer() else re.sub(r"(\.\d{3})$", r"\g<1>0", repr(value))
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def _read_parquet(path: Path, columns: Sequence[Column], options: ReadOptions) -> Cells:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(path) as file:
            if file.metadata.num_rows > MAX_PARQUET_ROWS:
                raise InputError(f"{path} has over {MAX_PARQUET_ROWS:,} rows. Split it.")
            table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a whole Parquet file ({error}). Save it again.") from None
    rows = [table.column_names]
    pairs = [match.groups() for name in table.column_names if (match := TWO_LEVEL_NAME.fullmatch(name))]
    if pairs and len(pairs) == table.num_columns - 1:
        table = table.select(sorted(table.column_names, key=lambda name: name.startswith("(")))
        rows = [["Price", *(pair[0] for pair in pairs)], ["Ticker", *(pair[1] for pair in pairs)]]
    layout = find_layout(rows, columns, options.headers)
    if layout is None:
        raise InputError(f"{path}: {explain_missing(rows, columns, options.headers)}")
    cells = [_simplify(column) for column in table.columns]
    return Cells(layout, cells, np.arange(len(table)) + 1)


def _simplify(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kinds = (pa.types.is_dictionary, pa.types.is_large_string, pa.types.is_string_view, pa.types.is_null)
    return column.cast(pa.string()) if any(is_kind(column.type) for is_kind in kinds) else column
