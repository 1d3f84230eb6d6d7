"""The CSV files of Kenneth French's data library: prose, a table of percents, and perhaps one of years."""

import calendar
import csv
import math
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.factors import Factor, Returns
from foldhouse.warehouse.ingest.tables.columns import plain
from foldhouse.warehouse.ingest.tables.text import read_text

# By header, as `plain` writes it. The files of other regions call momentum WML.
NAMES = {
    "mktrf": "market",
    "smb": "size",
    "hml": "value",
    "rmw": "profitability",
    "cma": "investment",
    "mom": "momentum",
    "wml": "momentum",
    "strev": "reversal",
    "rf": "risk_free",
}
MISSING = (-99.99, -999)
FREQUENCIES = {8: "daily", 6: "monthly"}
YEAR, NUMBER = re.compile(r"\d{4}"), re.compile(r"-?\d")


def read_factors(path: Path, encoding: str = "utf-8") -> dict[Factor, Returns]:
    rows = _rows(path, read_text(path, encoding))
    header = next((cells for _, cells in rows if _is_header(cells)), [])
    names = {at: NAMES[plain(cell)] for at, cell in enumerate(header) if at and plain(cell) in NAMES}
    found: dict[Factor, Returns] = {}
    for line, cells in rows:
        if YEAR.fullmatch(cells[0]) or not any(NUMBER.match(cell) for cell in cells[:2]):
            continue
        try:
            day = _last_day(cells[0])
            percents = {name: _percent(cells[at]) for at, name in names.items()}
        except ValueError, IndexError:
            raise InputError(
                f"{path}, line {line}: expected a date like 20240131 or 202401 and {len(names)} returns in percent. "
                "The file is cut short or was changed. Download it again."
            ) from None
        for name, percent in percents.items():
            if percent not in MISSING:
                found.setdefault(Factor(FREQUENCIES[len(cells[0])], name), {})[day] = round(percent / 100, 10)
    if not found:
        raise InputError(
            f"{path} is none of French's factor files, which have a header like `,Mkt-RF,SMB,HML,RF`, `,Mom` or "
            "`,ST_Rev` above days or months. Download the CSV version, and load it as it comes."
        )
    _refuse_weeks(path, found)
    return found


def _rows(path: Path, text: str) -> Iterator[tuple[int, list[str]]]:
    """A spreadsheet may have saved the file with semicolons or tabs."""
    separator = max(",;\t", key=lambda mark: len(re.findall(rf'(?m)^[ "]*\d+"?{mark}', text)))
    for line, written in enumerate(text.splitlines(), 1):
        try:
            cells = next(csv.reader([written], delimiter=separator))
        except csv.Error as error:
            raise InputError(f"{path}, line {line}: {error}. Download the file again.") from None
        yield line, [cell.strip() for cell in cells or [""]]


def _is_header(cells: list[str]) -> bool:
    return plain(cells[0]) in ("", "date", "unnamed0") and any(plain(cell) in NAMES for cell in cells[1:])


def _last_day(written: str) -> date:
    if not written.isdigit() or len(written) not in FREQUENCIES:
        raise ValueError(written)
    year, month = int(written[:4]), int(written[4:6])
    return date(year, month, int(written[6:] or calendar.monthrange(year, month)[1]))


def _percent(written: str) -> float:
    if not math.isfinite(value := float(written.replace(",", "."))):
        raise ValueError(written)
    return value


def _refuse_weeks(path: Path, found: dict[Factor, Returns]) -> None:
    """The weekly files date their rows as the daily ones do."""
    for factor, returns in found.items():
        if factor.frequency == "daily" and (max(returns) - min(returns)).days > 5 * len(returns):
            raise InputError(f"{path} holds weekly returns. Download the daily or the monthly file.")
