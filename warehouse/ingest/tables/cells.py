"""Turn a text, Excel or Parquet file into columns of cells under a header."""

import re
import warnings
import zipfile
import zlib
from dataclasses import replace
from datetime import datetime
from itertools import chain
from pathlib import Path

import numpy as np
import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.files.archives import is_archive, seekable
from foldhouse.warehouse.ingest.tables.delimited import read_delimited
from foldhouse.warehouse.ingest.tables.folders import tables_in_archive
from foldhouse.warehouse.ingest.tables.frames import Frame
from foldhouse.warehouse.ingest.tables.layout import (
    HEAD_ROWS,
    Cells,
    Wanted,
    explain_missing,
    find_layout,
    gather,
)
from foldhouse.warehouse.ingest.tables.options import ReadOptions

MAX_WORKBOOK_BYTES = 500 * 10**6
MAX_PARQUET_ROWS = 50_000_000


def read_cells(path: Path, wanted: Wanted, options: ReadOptions) -> Cells:
    if isinstance(path, Frame):
        return cells_of(path, path.table, wanted)
    suffix = path.suffix.lower()
    if suffix in (".parquet", ".pq"):
        return _read_parquet(path, wanted)
    if suffix in (".xlsx", ".xlsm"):
        return _read_workbook(path, wanted)
    if suffix in (".xls", ".ods", ".numbers"):
        raise InputError(f"{path}: {suffix} files are not read. Save it as .xlsx or CSV.")
    if is_archive(path):
        if len(tables := tables_in_archive(path)) == 1:
            return read_cells(tables[0], wanted, options)
        held = (
            f"{len(tables):,} tables. Name one, as in {tables[0]}"
            if tables
            else "no CSV, Parquet or xlsx file"
        )
        raise InputError(f"{path} holds {held}.")
    return read_delimited(path, wanted, options)


def _read_workbook(path: Path, wanted: Wanted) -> Cells:
    """The one sheet that has the wanted header."""
    sheets = _read_sheets(path)
    # A sheet with a close column wins over any that merely has dates.
    for each in (replace(wanted, or_tickers=False), wanted):
        if tables := {name: layout for name, rows in sheets.items() if (layout := find_layout(rows, each))}:
            break
    if not tables:
        heads = list(chain.from_iterable(rows[:HEAD_ROWS] for rows in sheets.values()))
        raise InputError(f"{path}: {explain_missing(heads, wanted)}")
    if len(tables) > 1:
        raise InputError(f"{path}: sheets {', '.join(tables)} each hold a table. Save each as its own file.")
    [(name, layout)] = tables.items()
    rows = ((line, row) for line, row in enumerate(sheets[name], 1) if line > layout.first_row)
    return gather(rows, layout)


def _read_sheets(path: Path) -> dict[str, list[list[str]]]:
    import openpyxl

    source = seekable(path)
    try:
        with zipfile.ZipFile(source) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_WORKBOOK_BYTES:
                raise InputError(f"{path} unpacks to over {MAX_WORKBOOK_BYTES // 10**6} MB. Save it as CSV.")
        sheets = {}
        stream = source.open("rb") if isinstance(source, Path) else source
        with stream, warnings.catch_warnings(action="ignore"):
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


def _read_parquet(path: Path, wanted: Wanted) -> Cells:
    import pyarrow.parquet as pq

    try:
        with pq.ParquetFile(seekable(path)) as file:
            if file.metadata.num_rows > MAX_PARQUET_ROWS:
                raise InputError(f"{path} has over {MAX_PARQUET_ROWS:,} rows. Split it.")
            table = file.read()
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{path} is not a whole Parquet file ({error}). Save it again.") from None
    return cells_of(path, table, wanted)


def cells_of(path: Path, table: pa.Table, wanted: Wanted) -> Cells:
    """Of a table that is already typed. `path` names it in messages."""
    # pandas stores its index last.
    if table.num_columns and pa.types.is_temporal(table.schema[-1].type):
        table = table.select([table.num_columns - 1, *range(table.num_columns - 1)])
    rows = [table.column_names]
    layout = find_layout(rows, wanted)
    if layout is None:
        raise InputError(f"{path}: {explain_missing(rows, wanted)}")
    cells = [_simplify(column) for column in table.columns]
    return Cells(layout, cells, np.arange(len(table)) + 1)


def _simplify(column: pa.ChunkedArray) -> pa.ChunkedArray:
    kinds = (pa.types.is_dictionary, pa.types.is_large_string, pa.types.is_string_view, pa.types.is_null)
    return column.cast(pa.string()) if any(is_kind(column.type) for is_kind in kinds) else column
