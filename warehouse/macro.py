"""Land macro series in raw.macro_values, each value with the instant from which it may be used."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from statistics import median
from typing import NamedTuple
from zoneinfo import ZoneInfo

import pyarrow as pa

from foldhouse.warehouse.loads import Entry, Load, append
from foldhouse.warehouse.store import Connection

FRED_ZONE = ZoneInfo("America/Chicago")
# A period's length, and days from its start to a late release. The shutdown of 2025 held
# September's industrial production for 93 days and the third quarter's GDP for 175.
RELEASE_LAGS = {4: 10, 7: 14, 31: 95, 92: 180, 366: 730}


class Observation(NamedTuple):
    period: date
    vintage: date | None
    value: float | None


def series_name(written: str) -> str:
    return "_".join(written.upper().split())


def from_spans(spans: Sequence[tuple[date, date, date | None, float | None]]) -> list[Observation]:
    """From (period, first day current, last day current, value). A value with no successor was withdrawn."""
    observations = [Observation(period, start, value) for period, start, _, value in spans]
    starts = {(period, start) for period, start, _, _ in spans}
    # A span that runs to the last day of all was cut there by the request.
    horizon = max((end or date.max for _, _, end, _ in spans), default=date.max)
    ends = {(period, end + timedelta(1)) for period, _, end, _ in spans if end and end < horizon}
    return observations + [Observation(period, day, None) for period, day in sorted(ends - starts)]


def land_macro(
    connection: Connection, load: Load, source: str, series: str, rows: Sequence[Observation]
) -> None:
    query = "select period, vintage, value, load_id from raw.macro_values where series = ?"
    stored = {(row[0], row[1]): (row[2], row[3]) for row in connection.execute(query, [series]).fetchall()}
    delivered = {(period, vintage): value for period, vintage, value in rows}
    differing = {key for key, value in delivered.items() if key in stored and stored[key][0] != value}
    notes = []
    if differing and _last_revised(delivered) < _last_revised(stored):
        notes.append(f"A later download differs in {len(differing)} of its periods, and was kept.")
        delivered = {key: value for key, value in delivered.items() if key not in differing}
        differing = set()
    fresh = {
        key: (value, load.load_id)
        for key, value in delivered.items()
        if key in differing or key not in stored
    }
    merged = stored | fresh
    periods = sorted({period for period, _ in merged})
    period_days, lag = _release_pattern(periods)
    has_vintages = any(vintage for _, vintage in merged)
    if not has_vintages:
        notes.append(
            f"No vintages, so it is marked as revised, lagged by {lag} days and kept out of features."
        )
    elif any(vintage is None for _, vintage in delivered):
        notes.append("This series has vintages, so these revised values are not used.")
    facts = [
        {
            "series": series,
            "period": period,
            "vintage": vintage,
            "value": value,
            "known_at": datetime.combine(
                (vintage or period + timedelta(lag)) + timedelta(1), time(), FRED_ZONE
            ),
            "load_id": load_id,
        }
        for (period, vintage), (value, load_id) in merged.items()
    ]
    if fresh:
        connection.execute("delete from raw.macro_values where series = ?", [series])
        connection.execute("delete from raw.macro_series where series = ?", [series])
        append(connection, "raw.macro_values", pa.Table.from_pylist(facts))
        connection.execute(
            "insert into raw.macro_series values (?, ?, ?, ?)", [series, has_vintages, period_days, lag]
        )
    load.entries.append(
        Entry(
            source,
            series,
            rows_before=len(stored),
            added=len(fresh) - len(differing),
            replaced=len(differing),
            unchanged=len(delivered) - len(fresh),
            first_date=periods[0],
            last_date=periods[-1],
            note=" ".join(notes) or None,
        )
    )


def _last_revised(rows: Collection[tuple[date, date | None]]) -> date:
    return max((period for period, vintage in rows if vintage is None), default=date.max)


def _release_pattern(periods: Sequence[date]) -> tuple[int, int]:
    """A lone period says nothing of the frequency, so it gets the longest lag."""
    gap = median([(later - earlier).days for earlier, later in pairwise(periods)] or [366])
    return next(
        ((days, lag) for days, lag in RELEASE_LAGS.items() if gap <= days), (int(gap), int(gap) + 365)
    )
