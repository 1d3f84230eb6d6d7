"""Exchanges, their trading days, and when a day's bar becomes public."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldhouse.errors import InputError
from foldhouse.settings.loading import suggestion
from foldhouse.warehouse.loads import registered
from foldhouse.warehouse.store import Connection

Days = NDArray[np.datetime64]

NEW_YORK = "XNYS"
YAHOO_SUFFIXES = {
    suffix: exchange
    for exchange, suffixes in {
        "ASEX": "AT", "BVMF": "SA", "XAMS": "AS", "XASX": "AX", "XBKK": "BK", "XBOG": "CL", "XBOM": "BO NS",
        "XBRU": "BR", "XBSE": "RO", "XBUD": "BD", "XBUE": "BA", "XCSE": "CO", "XDUB": "IR", "XDUS": "DU",
        "XETR": "DE", "XFRA": "F", "XHAM": "HM", "XHEL": "HE", "XHKG": "HK", "XICE": "IC", "XIDX": "JK",
        "XIST": "IS", "XJSE": "JO", "XKLS": "KL", "XKRX": "KS KQ", "XLIS": "LS", "XLON": "L IL", "XMAD": "MC",
        "XMEX": "MX", "XMIL": "MI", "XNZE": "NZ", "XOSL": "OL", "XPAR": "PA", "XPHS": "PS", "XPRA": "PR",
        "XSAU": "SR", "XSES": "SI", "XSGO": "SN", "XSHG": "SS SZ", "XSTO": "ST", "XSTU": "SG", "XSWX": "SW",
        "XTAE": "TA", "XTAI": "TW TWO", "XTKS": "T", "XTSE": "TO V", "XWAR": "WA", "XWBO": "VI",
    }.items()
    for suffix in suffixes.split()
}  # fmt: skip
# Shenzhen and India's NSE keep the days and hours of their neighbours.
ALIASES = {"XSHE": "XSHG", "SZSE": "XSHG", "XNSE": "XBOM", "NSE": "XBOM"}
# The last zone on earth is 12 hours behind UTC.
END_OF_DAY_ANYWHERE = np.timedelta64(36, "h")


@dataclass(frozen=True)
class Sessions:
    exchange: str
    zone: str
    days: Days
    opens: Days
    closes: Days

    def find(self, days: Days) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """Each day's place among the sessions, and whether it is one."""
        first = int(np.searchsorted(self.days, days[0])) if len(days) else 0
        if np.array_equal(self.days[first : first + len(days)], days):
            return np.arange(first, first + len(days)), np.ones(len(days), bool)
        at = np.searchsorted(self.days, days).clip(max=len(self.days) - 1)
        return at, self.days[at] == days


def exchange_code(name: str) -> str:
    import exchange_calendars

    code = name.strip().upper()
    code = ALIASES.get(code) or YAHOO_SUFFIXES.get(code.removeprefix(".")) or code
    known = exchange_calendars.get_calendar_names()
    if code not in known:
        raise InputError(f"--exchange {name} is not a known calendar. {suggestion(code, known)}")
    return str(exchange_calendars.resolve_alias(code))


def exchange_of(ticker: str) -> str:
    _, dot, suffix = ticker.rpartition(".")
    return YAHOO_SUFFIXES.get(suffix, NEW_YORK) if dot else NEW_YORK


def sessions_of(exchange: str, first: date, last: date) -> Sessions:
    """From before `first` to over a year past both `last` and today, as far as the calendar is known."""
    end = max(last, date.today()) + timedelta(days=370)
    return _sessions(
        exchange, date(min(first.year, date.today().year) // 10 * 10 - 1, 1, 1), date(end.year, 12, 31)
    )


@lru_cache(maxsize=32)
def _sessions(exchange: str, first: date, last: date) -> Sessions:
    from exchange_calendars.calendar_utils import global_calendar_dispatcher

    # Only the class knows its bounds, and a calendar cannot be made without respecting them.
    kind = global_calendar_dispatcher._calendar_factories[exchange]
    first = max(first, kind.bound_min().date()) if kind.bound_min() else first
    last = min(last, kind.bound_max().date()) if kind.bound_max() else last
    calendar = kind(start=str(first), end=str(last))
    opens, closes = (times.to_numpy("datetime64[us]") for times in (calendar.opens, calendar.closes))
    return Sessions(exchange, str(calendar.tz), calendar.sessions.to_numpy("datetime64[D]"), opens, closes)


def store_sessions(connection: Connection, sessions: Sessions) -> None:
    """Add the days that raw.sessions lacks, and correct those that the calendar has since changed."""
    utc = pa.timestamp("us", "UTC")
    columns = {
        "date": sessions.days,
        "opens_at": pa.array(sessions.opens, utc),
        "closes_at": pa.array(sessions.closes, utc),
    }
    with registered(connection, "calendar", pa.table(columns)):
        connection.execute(
            """
            delete from raw.sessions
            where exchange = $1
                and date between (select min(date) from calendar) and (select max(date) from calendar)
                and (date, opens_at, closes_at) not in (select (date, opens_at, closes_at) from calendar)
            """,
            [sessions.exchange],
        )
        connection.execute(
            "insert into raw.sessions select $1, * from calendar "
            "where date not in (select date from raw.sessions where exchange = $1)",
            [sessions.exchange],
        )


def fits_calendar(days: Days, closes: NDArray[np.float64], sessions: Sessions) -> bool:
    """False if prices keep moving on closed days, or come weekly. Missing days may be halts, so they pass."""
    moved = np.diff(closes, prepend=np.nan) != 0
    strays = int((moved & ~sessions.find(days)[1]).sum())
    sparse = len(days) > 5 and (np.diff(days) > np.timedelta64(4, "D")).mean() > 0.5
    return not sparse and (strays < 2 or strays <= 0.01 * len(days))


def known_at(ticker: str, days: Days, sessions: Sessions, on_calendar: bool) -> Days:
    """The close of each day. Where that is unknown, the end of that day anywhere on earth."""
    at, is_session = sessions.find(days)
    closes = sessions.closes[at]
    if ticker == "^VIX":
        closes = closes + np.timedelta64(15, "m")
    elif ticker == "^TNX":
        # It closes at 15:00 in New York, which on a half day is after the stocks.
        three = pc.assume_timezone(
            pa.array(days + np.timedelta64(15 * 3600 * 10**6, "us")), "America/New_York"
        )
        closes = np.maximum(closes, three.to_numpy())
    return np.where(is_session & on_calendar, closes, days + END_OF_DAY_ANYWHERE)
