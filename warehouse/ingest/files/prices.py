"""Daily price files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.files import crsp
from foldhouse.warehouse.ingest.files.closes import as_closes, refuse_unless_prices
from foldhouse.warehouse.ingest.files.synonyms import (
    ADJUSTED_NAMES,
    CLOSE,
    DATE_NAMES,
    HIGH,
    LOW,
    OPEN,
    TICKER,
    VOLUME,
)
from foldhouse.warehouse.ingest.tables.columns import Column
from foldhouse.warehouse.ingest.tables.folders import subject_of
from foldhouse.warehouse.ingest.tables.mixed_rows import refuse_mixed_rows
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.reading import Reading
from foldhouse.warehouse.ingest.tables.table import LINE, open_table, read_columns
from foldhouse.warehouse.tickers import ticker_name

COLUMNS = (
    Column("date", "date", DATE_NAMES),
    CLOSE,
    Column("adj_close", "number", ADJUSTED_NAMES, required=False),
    OPEN,
    HIGH,
    LOW,
    VOLUME,
    Column("tick_volume", "number", ("tickvol",), required=False),
    Column("dividend", "number", ("dividends", "dividend amount", "divcash", "ex-dividend"), required=False),
    Column(
        "split",
        "ratio",
        ("stock splits", "split coefficient", "split factor", "split ratio"),
        required=False,
    ),
    TICKER,
    Column("name", "text", required=False),
)
CRSP_COLUMNS = (COLUMNS[0], CLOSE, OPEN, HIGH, LOW, VOLUME, TICKER, *crsp.COLUMNS)


def read_prices(path: Path, options: ReadOptions, ticker: str | None = None) -> pa.Table:
    """Bars with a ticker each. `note_of` the result says which columns were not read."""
    cells = open_table(path, COLUMNS, options, or_tickers=True)
    if crsp.is_crsp(cells):
        reading = read_columns(path, crsp.without_codes(cells), CRSP_COLUMNS, options)
    elif closes := as_closes(path, cells, COLUMNS, options, ticker):
        reading = read_columns(path, closes, COLUMNS, options)
        reading.remarks.insert(0, "Each column is read as one ticker's close.")
        if not options.wide:
            refuse_unless_prices(path, reading.table)
    else:
        reading = read_columns(path, cells, COLUMNS, options)
    _settle_name(reading)
    _settle_tick_volume(reading)
    if reading.table["close"].null_count == len(reading.table):
        raise InputError(f"{path}: the close column is empty. Pass --column close=NAME.")
    bars = with_tickers(reading.table, path, ticker)
    refuse_mixed_rows(path, bars, reading)
    if crsp.is_crsp(cells):
        bars, remarks = crsp.as_bars(bars)
        reading.remarks += remarks
    return reading.noted(bars)


def _settle_name(reading: Reading) -> None:
    """A name is usually the company's, but it stands for the symbol where days come several times."""
    bars = reading.table
    if "name" not in bars.column_names:
        return
    if "ticker" not in bars.column_names and len(pc.unique(bars["date"])) < 0.7 * len(bars):
        reading.table = bars.rename_columns({"name": "ticker"})
    else:
        reading.leave_out("name")


def _settle_tick_volume(reading: Reading) -> None:
    """MetaTrader writes a volume of 0 beside the count of ticks for currencies."""
    names = reading.table.column_names
    if "tick_volume" not in names:
        return
    if "volume" in names and pc.max(reading.table["volume"]).as_py():
        reading.leave_out("tick_volume")
        return
    if "volume" in names:
        reading.leave_out("volume")
    reading.table = reading.table.rename_columns({"tick_volume": "volume"})
    reading.remarks.append("The volume is the count of ticks.")


def with_tickers(table: pa.Table, path: Path, ticker: str | None) -> pa.Table:
    """Name each row's ticker: the one given, else the symbol column, else the file's name."""
    has_symbols = "ticker" in table.column_names and table["ticker"].null_count < len(table)
    if not has_symbols:
        return _named(table, ticker_name(ticker or subject_of(path, "ticker")))
    written = pc.unique(table["ticker"]).drop_null()
    names = [ticker_name(symbol) for symbol in written.to_pylist()]
    if len(set(names)) == 1:
        return _named(table, ticker_name(ticker or names[0]))
    if table["ticker"].null_count:
        line = table.filter(pc.is_null(table["ticker"]))[LINE][0]
        raise InputError(f"{path}, line {line}: the symbol is empty. Fill it in, or remove the row.")
    tickers = pa.chunked_array([names]).take(pc.index_in(table["ticker"], written))
    table = table.drop_columns("ticker").append_column("ticker", tickers)
    if ticker is None:
        return table
    if ticker_name(ticker) not in names:
        raise InputError(f"{path} holds {len(set(names))} symbols, and none is {ticker}. Leave out --ticker.")
    return table.filter(pc.equal(tickers, ticker_name(ticker)))


def _named(table: pa.Table, ticker: str) -> pa.Table:
    table = table.drop_columns("ticker") if "ticker" in table.column_names else table
    return table.append_column("ticker", pa.repeat(ticker, len(table)))
