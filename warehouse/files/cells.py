"""Turn a text, Excel or Parquet file into columns of cells under a header."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Sequence
from datetime import datetime
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.warehouse.files.columns import Column
from foldhouse.warehouse.files.delimited import read_delimited
from foldhouse.warehouse.files.layout import HEAD_ROWS, Cells, explain_missing, find_layout, gather
from foldhouse.warehouse.files.options import ReadOptions

MAX_WORKBOOK_BYTES = 500 * 10**6
MAX_PARQUET_ROWS = 50_000_000
TWO_LEVEL_NAME = re.compile(r"\('(.*)', '(.*)'\)")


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
    return read_delimited(path, columns, options)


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
    rows = ((line, row) for line, row in enumerate(sheets[name], 1) if line > layout.first_row)
    return gather(rows, layout)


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
