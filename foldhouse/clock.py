"""The time by which a forecast is late and a bar is stale. No setting moves it: the live record rests on it."""

from datetime import UTC, datetime


def now() -> datetime:
    return datetime.now(UTC)
