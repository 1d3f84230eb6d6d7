"""A run's views as CSV, Parquet or xlsx."""

import logging
from collections.abc import Callable, Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import pyarrow.parquet

from foldhouse.errors import InputError
from foldhouse.warehouse.db.batches import batches_of_run
from foldhouse.warehouse.store import Connection, quote_name
from foldhouse.wording import suggestion

log = logging.getLogger(__name__)

Tables = Iterator[tuple[str, Iterator[pa.Table]]]  # each name, and its rows in one or more parts

# They say whether the run was leaky or simulated, and what it left out.
RUN_RECORD = {"run": "results.runs", "notes": "results.notes"}
# Working steps, and a view that would rank the stocks of every other run again.
ONLY_BY_NAME = {
    "block_sums",
    "common_days",
    "common_steps",
    "period_losses",
    "ranking_run_changes",
    "ranking_terms",
    "timing_tests",
    "trade_series",
    "trial_counts",
}
SHEET_ROWS, QUICK_SHEET_ROWS = 1_048_575, 50_000
FORMULA_START = r"^(\s*[=+\-@]|[\t\r])"


def run_tables(
    connection: Connection, holding: Callable[[str], Connection], run_id: str, names: Sequence[str] = ()
) -> Tables:
    """The named views; with no names, every view that has rows for the run. `holding` gives where to read one."""
    columns = dict(
        connection.sql(
            "select table_name, list(column_name) as names from duckdb_columns() where schema_name = 'metrics' "
            "group by table_name having 'run_id' in names order by table_name"
        ).fetchall()
    )
    relations = {view: f"metrics.{quote_name(view)}" for view in columns} | RUN_RECORD
    chosen = [name.lower().removeprefix("metrics.") for name in names]
    for name in chosen:
        if name not in relations:
            raise InputError(f"Unknown view {name}. {suggestion(name, relations)}")
    batches = batches_of_run(connection, run_id)
    query = "select distinct model from results.predictions where run_id = ? order by model"
    models = [model for (model,) in connection.execute(query, [run_id]).fetchall()]

    def parts_of(name: str) -> Iterator[pa.Table]:
        source = holding(f"metrics.{name}")
        rows, filters = f"from {relations[name]} where run_id = $run_id", [{"run_id": run_id}]
        if batches and "ticker" in columns.get(name, ()):
            rows, filters = f"{rows} and ticker between $first and $last", batches
        return (_flat(source.sql(rows, params=only).to_arrow_table(), models) for only in filters)

    def read() -> Tables:
        for name in dict.fromkeys(chosen or (name for name in relations if name not in ONLY_BY_NAME)):
            parts = parts_of(name)
            first = next(parts)
            if not len(first):
                first = next(filter(len, parts), first)
            if len(first) or chosen:
                yield name, chain([first], parts)

    return read()


def write_parquet(tables: Tables, folder: Path) -> list[str]:
    return [
        _write(folder / f"{name}.parquet", pyarrow.parquet.ParquetWriter, parts) for name, parts in tables
    ]


def write_csv(tables: Tables, folder: Path) -> list[str]:
    return [
        _write(folder / f"{name}.csv", pyarrow.csv.CSVWriter, map(_inert, parts)) for name, parts in tables
    ]


def _write(file: Path, open_writer: Callable[[Path, pa.Schema], Any], parts: Iterator[pa.Table]) -> str:
    first = next(parts)
    with open_writer(file, first.schema) as writer:
        for part in chain([first], parts):
            writer.write_table(part)
    return file.stem


def _inert(rows: pa.Table) -> pa.Table:
    """Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    columns = [
        pc.replace_substring_regex(cells, FORMULA_START, r"'\1") if cells.type == pa.string() else cells
        for cells in map(_scalar, rows.columns)
    ]
    return pa.table(columns, rows.column_names)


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
    for name, parts in tables:
        rows = next(parts)
        while len(rows) <= SHEET_ROWS and (more := next(parts, None)) is not None:
            rows = pa.concat_tables([rows, more])
        if len(rows) > most_rows:
            way_out = "Export it as csv or parquet" if len(rows) > SHEET_ROWS else f"Ask with --view {name}"
            log.warning("Left out %s, which has over %s rows. %s.", name, f"{most_rows:,}", way_out)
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


def _flat(rows: pa.Table, models: Sequence[str]) -> pa.Table:
    """A map of forecasts becomes a column for each model."""
    for field in rows.schema:
        if pa.types.is_map(field.type):
            cells = rows[field.name].combine_chunks()
            rows = rows.drop_columns(field.name)
            for key in models:
                rows = rows.append_column(f"{field.name}.{key}", pc.map_lookup(cells, key, "first"))
    return rows


def _scalar(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    """Lists and instants as text, which is all that a cell can make of them."""
    if pa.types.is_nested(cells.type) or (pa.types.is_timestamp(cells.type) and cells.type.tz):
        return pa.chunked_array([[v if v is None else str(v) for v in cells.to_pylist()]], pa.string())
    return cells
