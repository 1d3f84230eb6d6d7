"""What the user may tell the reader about a file that does not settle it."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from foldhouse.errors import InputError

DECIMAL_MARKS = {".": ".", "point": ".", ",": ",", "comma": ","}


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = "utf-8"
    date_format: str | None = None
    decimal: str | None = None
    timezone: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)
    # Keep only the rows that have one of these values under each of these headers.
    where: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    # Every column beside the dates is one ticker's close.
    wide: bool = False

    @classmethod
    def from_flags(
        cls,
        encoding: str = "utf-8",
        date_format: str | None = None,
        decimal: str | None = None,
        columns: Iterable[str] | None = None,
        timezone: str | None = None,
        *,
        where: Iterable[str] | None = None,
        wide: bool = False,
    ) -> Self:
        try:
            b"text".decode(encoding, "ignore")
        except LookupError:
            raise InputError(f"--encoding {encoding} is unknown. Try cp1252, gbk or utf-16.") from None
        if decimal and decimal.lower() not in DECIMAL_MARKS:
            raise InputError(f"--decimal {decimal}: write point or comma.")
        if date_format and "%" not in date_format and date_format.lower() not in ("dmy", "mdy", "ymd"):
            raise InputError(f"--date-format {date_format}: write dmy, mdy, ymd or a pattern like %d/%m/%Y.")
        try:
            ZoneInfo(timezone or "UTC")
        except ZoneInfoNotFoundError, ValueError, OSError:
            raise InputError(f"--timezone {timezone} is unknown. Write it like America/New_York.") from None
        headers = {name.lower(): header for name, header in _pairs("--column", columns, "close=Schlusskurs")}
        kept: dict[str, tuple[str, ...]] = {}
        for header, value in _pairs("--where", where, "SERIES=EQ"):
            kept[header] = (*kept.get(header, ()), value)
        mark = decimal and DECIMAL_MARKS[decimal.lower()]
        return cls(encoding, date_format, mark, timezone, headers, kept, wide)


def _pairs(flag: str, assignments: Iterable[str] | None, example: str) -> Iterator[tuple[str, str]]:
    for assignment in assignments or ():
        name, equals, value = assignment.partition("=")
        if not equals:
            raise InputError(f"{flag} {assignment}: write it like {example}.")
        yield name.strip(), value.strip()
