"""Universe files: ticker, start, end, and perhaps sector, cik and delisting_return."""

from pathlib import Path
from typing import Any

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.files.synonyms import PERMANENT_NAMES, TICKER_NAMES
from foldhouse.warehouse.ingest.tables.columns import Column
from foldhouse.warehouse.ingest.tables.faults import tidy
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import LINE, read_table
from foldhouse.warehouse.ingest.universe import Spell
from foldhouse.warehouse.tickers import ticker_name

START_NAMES = ("start date", "from", "from date", "added", "date added", "joined", "begin", "first date")
END_NAMES = ("end date", "ending", "to", "to date", "thru", "removed", "date removed", "left", "last date")
COLUMNS = (
    Column("ticker", "text", TICKER_NAMES, preferred=PERMANENT_NAMES),
    Column("start", "date", START_NAMES, required=False),
    Column("end", "date", END_NAMES, required=False),
    Column("sector", "text", ("gics sector", "gsector", "sector name"), required=False),
    Column("cik", "number", ("cik_str", "central index key"), required=False),
    Column("delisting_return", "number", ("dlret", "delret"), required=False),
)


def read_universe(path: Path, options: ReadOptions) -> list[Spell]:
    if path.suffix.lower() == ".json":
        raise InputError(
            f"{path} is no table of members. The SEC's company_tickers.json goes in with `load sec`."
        )
    table = read_table(path, COLUMNS, options)
    # A list with no end dates names only survivors.
    for name in ("start", "end"):
        if name not in table.column_names:
            raise InputError(
                f"{path}: no {name} column. Add one, whose cells may be empty, or pass --column {name}=NAME."
            )
    if "sector" in table.column_names:
        table = table.drop_columns("sector").append_column("sector", tidy(table["sector"]))
    return [_spell(row, f"{path}, line {row[LINE]}") for row in table.to_pylist()]


def _spell(row: dict[str, Any], place: str) -> Spell:
    start, end, cik, last_return = row["start"], row["end"], row.get("cik"), row.get("delisting_return")
    if start and end and start > end:
        raise InputError(f"{place}: start {start} is after end {end}. Correct it.")
    if cik and not (cik.is_integer() and 0 < cik < 1e10):
        raise InputError(
            f"{place}: {cik:g} is no CIK, which is a whole number of up to ten digits. Correct it."
        )
    if last_return is not None and last_return < -1:
        raise InputError(
            f"{place}: a delisting_return of {last_return:g} loses more than everything. "
            "Write it as a fraction, such as -0.3, or leave it empty."
        )
    return Spell(
        ticker_name(row["ticker"]), start, end, row.get("sector"), int(cik) if cik else None, last_return
    )
