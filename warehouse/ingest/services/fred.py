"""Macro series from FRED: every vintage with a key, today's revised values without one."""

import tempfile
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from foldhouse.errors import InputError
from foldhouse.settings.services import ServicesSettings
from foldhouse.warehouse.ingest.files.macro import read_macro
from foldhouse.warehouse.ingest.held import HeldVintages
from foldhouse.warehouse.ingest.macro import Observation, from_spans
from foldhouse.warehouse.ingest.services.credentials import api_key
from foldhouse.warehouse.ingest.services.http import (
    LIBRARY_AGENT,
    BlockedError,
    Client,
    RateLimit,
    RetryPolicy,
    ServiceError,
)
from foldhouse.warehouse.ingest.tables.options import ReadOptions

# FRED refuses a window of over 2,000 vintages. The last one is open-ended, so it may gain some.
VINTAGES_A_REQUEST = 1990
NO_VINTAGES = ("does not exist in ALFRED", "No vintage dates exist")


class Fred:
    def __init__(self, settings: ServicesSettings) -> None:
        self._key = api_key("FRED_API_KEY")
        limit, retry_policy = RateLimit(120, 60), RetryPolicy.of(settings)
        # The site is reported to stall on any agent but an HTTP library's own, and to bar some callers.
        agent = {"User-Agent": LIBRARY_AGENT}
        self._site = Client(
            "FRED", str(settings.fred_url), limit, retry_policy, headers=agent, blocking=(401, 403)
        )
        self._api = Client("FRED", str(settings.fred_api_url), limit, retry_policy, secret=self._key or "")

    def close(self) -> None:
        self._site.close()
        self._api.close()

    def new_values(self, series: str, held: HeldVintages | None) -> list[Observation]:
        try:
            vintages = self._vintage_dates(series) if self._key else []
            return self._changes(series, vintages, held) if vintages else self._revised(series)
        except KeyError, TypeError, ValueError:
            raise ServiceError("FRED's answer is not in the form that it documents.") from None

    def _revised(self, series: str) -> list[Observation]:
        """Any value may have been revised, so the whole series is read again."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "fredgraph.csv")
            try:
                self._site.download("/graph/fredgraph.csv", path, {"id": series})
            except ServiceError as error:
                raise type(error)(f"{error} {self._way_out(error)}", error.status) from None
            try:
                return read_macro(path, ReadOptions(decimal="."))[series]
            except InputError, KeyError:
                raise ServiceError("FRED sent something other than that series. Check its id.") from None

    def _way_out(self, error: ServiceError) -> str:
        if error.status == 404:
            return "Check its id."
        by_hand = "the series' CSV from FRED's site and run `foldhouse load macro`."
        return f"Download {by_hand}" if self._key else f"Set FRED_API_KEY, or download {by_hand}"

    def _vintage_dates(self, series: str) -> list[date]:
        try:
            days = self._pages("vintagedates", "vintage_dates", series_id=series, limit=10_000)
            return sorted(map(date.fromisoformat, days))
        except ServiceError as error:
            if any(words in str(error) for words in NO_VINTAGES):
                return []
            raise

    def _changes(self, series: str, vintages: list[date], held: HeldVintages | None) -> list[Observation]:
        """Replies are clipped to the window, so a value that merely continues into it is no release."""
        current = dict(held.values) if held else {}
        vintages = [day for day in vintages if held is None or day >= held.last_vintage]
        if held and vintages in ([], [held.last_vintage]):
            return []
        changes = []
        # Windows share a vintage, so that a value withdrawn between two is seen to end.
        for first in range(0, max(1, len(vintages) - 1), VINTAGES_A_REQUEST - 1):
            window = vintages[first : first + VINTAGES_A_REQUEST]
            end = date.max if window[-1] == vintages[-1] else window[-1]
            rows = self._pages(
                "observations",
                "observations",
                series_id=series,
                realtime_start=window[0],
                realtime_end=end,
                limit=100_000,
            )
            for row in sorted(
                from_spans([_span(row) for row in rows]), key=lambda row: row.vintage or date.min
            ):
                if current.get(row.period) != row.value:
                    current[row.period] = row.value
                    changes.append(row)
        if not changes and held is None:
            raise ServiceError("FRED has no values for it.")
        return changes

    def _pages(self, endpoint: str, field: str, **query: object) -> Iterator[Any]:
        offset = 0
        while True:
            try:
                params = query | {"api_key": self._key, "file_type": "json", "offset": offset}
                reply = self._api.json(f"/fred/series/{endpoint}", params)
            except ServiceError as error:
                if error.status == 400 and "api_key" in str(error):
                    raise BlockedError(f"{error} Check FRED_API_KEY.", error.status) from None
                raise
            yield from reply[field]
            offset += len(reply[field])
            if offset >= int(reply["count"]):
                return
            if not reply[field]:
                raise ServiceError(f"FRED stopped after {offset:,} of {reply['count']} rows.")


def _span(row: dict[str, str]) -> tuple[date, date, date, float | None]:
    period, start, end = (
        date.fromisoformat(row[name]) for name in ("date", "realtime_start", "realtime_end")
    )
    return period, start, end, None if row["value"] in (".", "") else float(row["value"])
