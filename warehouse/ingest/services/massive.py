"""One-minute bars from Massive, formerly Polygon."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import batched, groupby, pairwise
from urllib.parse import quote, urlsplit
from zoneinfo import ZoneInfo

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.settings.services import ServicesSettings
from foldhouse.warehouse import calendars
from foldhouse.warehouse.ingest.files.minutes import aggregates_table
from foldhouse.warehouse.ingest.services.credentials import api_key
from foldhouse.warehouse.ingest.services.http import Client, RateLimit, RetryPolicy, ServiceError

NEW_YORK = ZoneInfo("America/New_York")
# The free plan reaches back two years.
DEFAULT_HISTORY = timedelta(days=725)
# A month of round-the-clock minutes stays under the 50,000 that one reply may hold.
SESSIONS_A_REQUEST = 21


@dataclass(frozen=True)
class Window:
    """Whole days in New York, both included."""

    first: date
    last: date


def missing_windows(held: Collection[date], start: date | None, end: date | None) -> list[Window]:
    """The sessions with no bars yet, and the last one that has some, which may be incomplete."""
    today = datetime.now(NEW_YORK).date()
    # The free plan has nothing of today.
    end = min(end or today - timedelta(1), today)
    latest = max(held, default=None)
    start = start or latest or today - DEFAULT_HISTORY
    sessions = calendars.sessions_of(calendars.NEW_YORK, start, end).days.tolist()
    # Trading for a session begins on the evening before it, so each takes in the closed days before it.
    spans = [
        Window(max(start, before + timedelta(1)), day)
        for before, day in pairwise(sessions)
        if start <= day <= end
    ]
    windows = []
    for wanted, group in groupby(spans, lambda span: span.last not in held or span.last == latest):
        if wanted:
            runs = batched(group, SESSIONS_A_REQUEST, strict=False)
            windows += [Window(run[0].first, run[-1].last) for run in runs]
    return windows


class Massive:
    def __init__(self, settings: ServicesSettings) -> None:
        if not (key := api_key("MASSIVE_API_KEY", "POLYGON_API_KEY")):
            raise InputError("Massive needs a key. Set MASSIVE_API_KEY; a free one is at massive.com.")
        limit = RateLimit(settings.massive_requests_per_minute, 60)
        headers = {"Authorization": f"Bearer {key}"}
        self._client = Client(
            "Massive", str(settings.massive_url), limit, RetryPolicy.of(settings), headers=headers, secret=key
        )

    def close(self) -> None:
        self._client.close()

    def bars(self, symbol: str, window: Window) -> pa.Table:
        """Finished minutes as traded: adjusted ones would go stale at the next split."""
        first, after = (
            int(datetime.combine(day, time(), NEW_YORK).timestamp() * 1000)
            for day in (window.first, window.last + timedelta(1))
        )
        # Massive writes share classes as BRK.B.
        path = (
            f"/v2/aggs/ticker/{quote(symbol.replace('-', '.'), safe='')}/range/1/minute/{first}/{after - 1}"
        )
        paths, pages = [f"{path}?adjusted=false&sort=asc&limit=50000"], []
        unfinished = datetime.now(UTC).timestamp() * 1000 - 60_000
        for path in paths:
            reply = self._client.json(path)
            try:
                if reply["status"] not in ("OK", "DELAYED"):
                    reason = reply.get("error") or reply.get("message") or reply["status"]
                    raise ServiceError(self._client.scrub(f"Massive answered: {reason}"))
                pages.append(
                    aggregates_table([bar for bar in reply.get("results") or [] if bar["t"] <= unfinished])
                )
            except KeyError, TypeError, ValueError:
                raise ServiceError("Massive's answer is not in the form that it documents.") from None
            if reply.get("next_url"):
                # Only the path and query are followed, so the key goes to no other host.
                following = urlsplit(reply["next_url"])._replace(scheme="", netloc="").geturl()
                if following in paths:
                    raise ServiceError("Massive's pages go round in a circle.")
                paths.append(following)
        return pa.concat_tables(pages)
