"""Find the header among a file's first rows, below any titles, and hold the cells under it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from foldhouse.warehouse.files.columns import Column, locate, plain

HEAD_ROWS = 60
VALUE = re.compile(r"\s*\d+[-/.,]\d[\d\s/.,:T+-]*")

Rows = Sequence[Sequence[str]]


@dataclass(frozen=True)
class Layout:
    header: list[str]
    first_row: int
    # yfinance's download() writes a second header row, which gives each column's ticker.
    tickers: list[str] | None = None


@dataclass(frozen=True)
class Cells:
    layout: Layout
    columns: list[pa.ChunkedArray]
    lines: NDArray[np.int64]
    # True where the format itself implies a decimal point.
    implies_point: bool = False


def gather(rows: Iterable[tuple[int, Sequence[str]]], layout: Layout) -> Cells:
    """Columns from numbered rows, each cut or padded to the header's width."""
    lines: list[int] = []
    chunks: list[list[pa.Array]] = [[] for _ in layout.header]
    rows = iter(rows)
    while batch := list(islice(rows, 1 << 16)):
        lines += [line for line, _ in batch]
        for at, column in enumerate(chunks):
            column.append(pa.array([(at < len(row) and row[at]) or None for _, row in batch], pa.string()))
    return Cells(
        layout, [pa.chunked_array(column, pa.string()) for column in chunks], np.array(lines, np.int64)
    )


def find_layout(rows: Rows, columns: Sequence[Column], chosen: Mapping[str, str]) -> Layout | None:
    needed = {column.name for column in columns if column.required} | set(chosen)
    best, most = None, 0
    for at, row in enumerate(rows[:HEAD_ROWS]):
        layout = _two_levels(rows, at) or Layout(list(row), at + 1)
        found = locate(layout.header, columns, chosen)
        if needed <= found.keys() and len(found) > most and not any(map(VALUE.fullmatch, row)):
            best, most = layout, len(found)
        # One name alone may be a note above the table, such as `Symbol,AAPL`.
        if most > 1:
            break
    return best


def explain_missing(rows: Rows, columns: Sequence[Column], chosen: Mapping[str, str]) -> str:
    """Say what the likeliest header lacks."""
    filled = [row for row in rows if any(cell.strip() for cell in row)]
    if not filled:
        return "it is empty. Export it again."
    header = max(filled, key=lambda row: (len(locate(row, columns, chosen)), len(row)))
    found = locate(header, columns, chosen)
    name = next((c.name for c in columns if c.name not in found and (c.required or c.name in chosen)), None)
    shown = ", ".join(cell.strip()[:30] for cell in header[:12])
    if name is None or not (found or any(cell.strip()[:1].isalpha() for cell in header[1:] or header)):
        return f"no header row was found above [{shown}]. Add one that names the columns."
    if name in chosen:
        return f"no column is called {chosen[name]} among [{shown}]. Correct --column {name}=NAME."
    return f"no {name} column among [{shown}]. Pass --column {name}=NAME."


def _two_levels(rows: Rows, at: int) -> Layout | None:
    if len(rows) < at + 2 or not 1 < len(rows[at]) == len(rows[at + 1]):
        return None
    labels = plain(rows[at][0]), plain(rows[at + 1][0])
    if labels not in (("price", "ticker"), ("ticker", "price"), ("attributes", "symbols"), ("", "")):
        return None
    fields, tickers = rows[at][1:], rows[at + 1][1:]
    if "close" in map(plain, tickers):
        fields, tickers = tickers, fields
    index_row = rows[at + 2] if len(rows) > at + 2 else []
    named_index = bool(index_row) and bool(index_row[0]) and not re.search(r"\d", "".join(index_row))
    if labels == ("", "") and not (named_index and "close" in map(plain, fields)):
        return None
    return Layout(["Date", *_spread(fields, tickers)], at + 2 + named_index, ["", *_spread(tickers, fields)])


def _spread(cells: Sequence[str], other_level: Sequence[str]) -> list[str]:
    """A merged cell holds its text in its first column only."""
    spread: Iterable[str] = accumulate(cells, lambda left, cell: cell or left)
    return [name if own or other else "" for name, own, other in zip(spread, cells, other_level, strict=True)]
