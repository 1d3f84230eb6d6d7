"""CRSP's daily stock file, in its legacy layout (PRC, CFACPR, RET) or its newer one (DlyPrc, DlyRet)."""

from dataclasses import replace
from datetime import date

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldhouse.warehouse.calendars import NEW_YORK, sessions_of
from foldhouse.warehouse.ingest.tables.columns import Column, plain
from foldhouse.warehouse.ingest.tables.layout import Cells
from foldhouse.warehouse.tickers import rows_by_ticker

Floats = NDArray[np.float64]

RETURNS = (
    Column("ret", "number", ("dlyret",), required=False),
    Column("dlret", "number", ("delret",), required=False),
)
COLUMNS = (
    Column("cfacpr", "number", ("dlycumfacpr",), required=False),
    Column("cfacshr", "number", ("dlycumfacshr",), required=False),
    *RETURNS,
)
PRICES = ("open", "high", "low", "close")
# Returns have six decimals, and prices five or fewer.
ROUNDING = 5e-5
# A return covers one trading day, so across a longer gap, as in an extract, the prices decide.
LONGEST_WEEKEND = np.timedelta64(5, "D")
# A total loss has no log return.
WORST_DELISTING = -0.99


def is_crsp(cells: Cells) -> bool:
    names = set(map(plain, cells.layout.header))
    is_wide = cells.layout.tickers or (len(names) > 100 and "permno" not in names)
    return bool(names & {"prc", "dlyprc", "dlyclose"}) and not is_wide


def without_codes(cells: Cells) -> Cells:
    return replace(cells, columns=list(map(_without_codes, cells.layout.header, cells.columns, strict=True)))


def _without_codes(name: str, values: pa.ChunkedArray) -> pa.ChunkedArray:
    if not pa.types.is_string(values.type):
        return values
    if plain(name) == "permno":  # A spreadsheet may have given it a thousands mark.
        return pc.replace_substring_regex(values, r"^(\d+)\D(\d{3})$", r"\1\2")
    if any(column.answers_to(name) for column in RETURNS):  # A letter says why there is no return.
        return pc.if_else(pc.match_substring_regex(values, r"^\s*\.?[A-Za-z]\s*$"), None, values)
    return values


def as_bars(table: pa.Table) -> tuple[pa.Table, list[str]]:
    """Prices as traded with `adj_close` and `split`, and remarks on what the file lacks."""
    table = table.sort_by([("ticker", "ascending"), ("date", "ascending")])
    names = [name for name in (*PRICES, "volume", *(c.name for c in COLUMNS)) if name in table.column_names]
    values = {name: table[name].to_numpy().copy() for name in names}
    for name, column in values.items():
        if name in PRICES:
            # A minus marks the midpoint of the quotes on a day with no trade.
            np.abs(column, out=column)
        # The codes for a missing value are 0 in prices and factors, and -44 to -99 elsewhere.
        column[column < -1 if "ret" in name else column < 0 if name == "volume" else column <= 0] = np.nan
    days = table["date"].to_numpy().astype("datetime64[D]")
    parts = []
    for ticker, rows in rows_by_ticker(table):
        own = slice(None) if rows is None else rows
        bars = _security(days[own], {name: column[own] for name, column in values.items()})
        columns = {name: pa.array(column, from_pandas=True) for name, column in bars.items()}
        parts.append(pa.table(columns | {"ticker": pa.repeat(ticker, len(bars["date"]))}))
    remarks = [] if "ret" in values else ["It has no RET column, so its returns leave out dividends."]
    if "dlret" not in values and len(parts) > 1 and not _has_delisting_rows(values):
        remarks.append("It has no DLRET column, so a loss on delisting may be missing.")
    return pa.concat_tables(parts, promote_options="permissive"), remarks


def _has_delisting_rows(values: dict[str, Floats]) -> bool:
    return "ret" in values and bool((np.isnan(values["close"]) & np.isfinite(values["ret"])).any())


def _security(days: NDArray[np.datetime64], values: dict[str, Floats]) -> dict[str, np.ndarray]:
    priced = np.flatnonzero(np.isfinite(values["close"]))
    own = {name: column[priced] for name, column in values.items()}
    bars = {"date": days[priced]} | {name: own[name] for name in (*PRICES, "volume") if name in own}
    if not len(priced):
        return bars
    if own.keys() & {"ret", "cfacpr"}:
        bars["adj_close"], bars["split"] = _adjusted(days[priced], own)
    # The legacy layout has a column for the return on delisting, and the newer one a last row with no price.
    last = [
        values[name][start:]
        for name, start in (("dlret", priced[-1]), ("ret", priced[-1] + 1))
        if name in values
    ]
    delisting = next((value for column in last for value in column if np.isfinite(value)), 0)
    return _with_delisting(bars, max(delisting, WORST_DELISTING)) if delisting else bars


def _adjusted(days: NDArray[np.datetime64], own: dict[str, Floats]) -> tuple[Floats, Floats]:
    close = own["close"]
    factor = _carried(own.get("cfacpr", np.ones(len(close))))
    # What the return holds beyond the adjusted price's own move is a payout.
    moves = close[1:] / factor[1:] / (close[:-1] / factor[:-1])
    payouts = (1 + own["ret"][1:]) / moves if "ret" in own else np.ones(len(moves))
    steps = np.diff(days)
    counts = (steps > np.timedelta64(0, "D")) & (steps <= LONGEST_WEEKEND) & (abs(payouts - 1) > ROUNDING)
    payouts = np.where(counts & (payouts > 0), payouts, 1)
    shares = _carried(own["cfacshr"]) if "cfacshr" in own else factor
    splits = shares[:-1] / shares[1:]
    if not own.keys() & {"cfacpr", "cfacshr"}:
        splits = np.where(abs(np.log(payouts)) > np.log(1.2), payouts, 1)
    later_payouts = np.append(np.cumprod(payouts[::-1])[::-1], 1)
    splits = np.append(np.nan, splits)
    # A day with several payouts has a row for each, and they must stay one bar.
    return close / factor / later_payouts, splits[np.searchsorted(days, days)]


def _carried(factors: Floats) -> Floats:
    """A missing factor is the last known one."""
    known = np.flatnonzero(np.isfinite(factors))
    if not len(known):
        return np.ones(len(factors))
    return factors[known[(np.searchsorted(known, np.arange(len(factors)), "right") - 1).clip(min=0)]]


def _with_delisting(bars: dict[str, np.ndarray], delisting: float) -> dict[str, np.ndarray]:
    """One more bar, on the next trading day, at what a holder was left with."""
    day: date = bars["date"][-1].item()
    sessions = sessions_of(NEW_YORK, day, day).days
    last = dict.fromkeys(bars, np.nan) | {
        "date": sessions[np.searchsorted(sessions, bars["date"][-1], "right")]
    }
    last |= {name: bars[name][-1] * (1 + delisting) for name in ("close", "adj_close") if name in bars}
    return {name: np.append(column, last[name]) for name, column in bars.items()}
