"""A run's views as CSV, Parquet or xlsx."""

import logging
from collections.abc import Iterator, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from foldhouse.errors import InputError
from foldhouse.settings.loading import suggestion
from foldhouse.warehouse.store import Connection, quote_name

log = logging.getLogger(__name__)

Tables = Iterator[tuple[str, pa.Table]]

# They say whether the run was leaky or simulated, and what it left out.
RUN_RECORD = {"run": "results.runs", "notes": "results.notes"}
WORKING_STEPS = {"common_days", "trade_series", "trial_counts"}
SHEET_ROWS, QUICK_SHEET_ROWS = 1_048_575, 50_000
FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def run_tables(connection: Connection, run_id: str, names: Sequence[str] = ()) -> Tables:
    """The named views; with no names, every view that has rows for the run."""
    found = connection.sql(
        "select table_name from duckdb_columns() where schema_name = 'metrics' and column_name = 'run_id'"
    ).fetchall()
    relations = {view: f"metrics.{quote_name(view)}" for (view,) in sorted(found)} | RUN_RECORD
    chosen = [name.lower().removeprefix("metrics.") for name in names]
    for name in chosen:
        if name not in relations:
            raise InputError(f"Unknown view {name}. {suggestion(name, relations)}")

    def read() -> Tables:
        for name in dict.fromkeys(chosen or (name for name in relations if name not in WORKING_STEPS)):
            rows = connection.sql(
                f"from {relations[name]} where run_id = ?", params=[run_id]
            ).to_arrow_table()
            if len(rows) or chosen:
                yield name, _flat(rows)

    return read()


def write_parquet(tables: Tables, folder: Path) -> list[str]:
    written = []
    for name, rows in tables:
        pyarrow.parquet.write_table(rows, folder / f"{name}.parquet")
        written.append(name)
    return written


def write_csv(tables: Tables, folder: Path) -> list[str]:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    written = []
    for name, rows in tables:
        columns = [
            pc.replace_substring_regex(cells, FORMULA_START, r"'\1") if cells.type == pa.string() else cells
            for cells in map(_scalar, rows.columns)
        ]
        pyarrow.csv.write_csv(pa.table(columns, rows.column_names), folder / f"{name}.csv")
        written.append(name)
    return written


def write_xlsx(tables: Tables, file: Path, most_rows: int) -> list[str]:
    """One sheet for each table of at most `most_rows`."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def text_cell(text: str) -> WriteOnlyCell:
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub(" ", text))
        cell.data_type = "s"
        return cell

    book, written = Workbook(write_only=True), []
    for name, rows in tables:
        if len(rows) > most_rows:
            way_out = "Export it as csv or parquet" if len(rows) > SHEET_ROWS else f"Ask with --view {name}"
            log.warning("Left out %s, which has %s rows. %s.", name, f"{len(rows):,}", way_out)
            continue
        sheet = book.create_sheet(name[:31])
        sheet.freeze_panes = "A2"
        columns = [_scalar(cells).to_pylist() for cells in rows.columns]
        for row in [rows.column_names, *zip(*columns, strict=True)]:
            sheet.append([text_cell(value) if isinstance(value, str) else value for value in row])
        written.append(name)
    if not written:
        raise InputError(f"A sheet holds at most {SHEET_ROWS:,} rows. Use --format csv or parquet.")
    book.save(file)
    return written


def _flat(rows: pa.Table) -> pa.Table:
    """A map becomes a column for each key."""
    for field in rows.schema:
        if pa.types.is_map(field.type):
            cells = rows[field.name].combine_chunks()
            rows = rows.drop_columns(field.name)
            for key in sorted(pc.unique(cells.keys).to_pylist()):
                rows = rows.append_column(f"{field.name}.{key}", pc.map_lookup(cells, key, "first"))
    return rows


def _scalar(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Lists and instants as text, which is all that a cell can make of them."""
    if pa.types.is_nested(cells.type) or (pa.types.is_timestamp(cells.type) and cells.type.tz):
        return pa.chunked_array([[v if v is None else str(v) for v in cells.to_pylist()]], pa.string())
    return cells
