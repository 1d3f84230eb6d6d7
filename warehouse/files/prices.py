"""Daily price files."""

from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.errors import InputError
from foldhouse.warehouse.files.columns import Column
from foldhouse.warehouse.files.options import ReadOptions
from foldhouse.warehouse.files.synonyms import (
    ADJUSTED_NAMES,
    CLOSE,
    DATE_NAMES,
    HIGH,
    LOW,
    OPEN,
    TICKER,
    VOLUME,
)
from foldhouse.warehouse.files.table import LINE, name_of, read_table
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
        "number",
        ("stock splits", "split coefficient", "split factor", "split ratio"),
        required=False,
    ),
    TICKER,
    Column("name", "text", required=False),
)


def read_prices(path: Path, options: ReadOptions, ticker: str | None = None) -> pa.Table:
    bars = read_table(path, COLUMNS, options)
    # A name is usually the company's, but it stands for the symbol where days come several times.
    if {"name", "ticker"}.intersection(bars.column_names) == {"name"} and len(
        pc.unique(bars["date"])
    ) < 0.7 * len(bars):
        bars = bars.rename_columns({"name": "ticker"})
    bars = with_tickers(bars, path, ticker)
    if bars["close"].null_count == len(bars):
        raise InputError(f"{path}: the close column is empty. Pass --column close=NAME.")
    # MetaTrader writes a volume of 0 beside the count of ticks for currencies.
    if "tick_volume" in bars.column_names and not (
        "volume" in bars.column_names and pc.max(bars["volume"]).as_py()
    ):
        bars = bars.select([name for name in bars.column_names if name != "volume"])
        bars = bars.rename_columns({"tick_volume": "volume"})
    return bars


def with_tickers(table: pa.Table, path: Path, ticker: str | None) -> pa.Table:
    """Name each row's ticker: the one given, else the symbol column, else the file's name."""
    has_symbols = "ticker" in table.column_names and table["ticker"].null_count < len(table)
    if not has_symbols:
        return _named(table, ticker_name(ticker or name_of(path)))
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
