"""Exchanges, their trading days, and when a day's bar becomes public."""

from dataclasses import dataclass
from datetime import date, timedelta
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from foldhouse.errors import InputError
from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection
from foldhouse.wording import suggestion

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
        "XSAU": "SR", "XSES": "SI", "XSGO": "SN", "XSHG": "SS SH SZ BJ", "XSTO": "ST", "XSTU": "SG",
        "XSWX": "SW", "XTAE": "TA", "XTAI": "TW TWO", "XTKS": "T", "XTSE": "TO V", "XWAR": "WA", "XWBO": "VI",
    }.items()
    for suffix in suffixes.split()
}  # fmt: skip
# Yahoo's symbols for these indexes have no suffix.
INDEXES = {
    "^AEX": "XAMS", "^AXJO": "XASX", "^BSESN": "XBOM", "^BVSP": "BVMF", "^FCHI": "XPAR", "^FTSE": "XLON",
    "^GDAXI": "XETR", "^GSPTSE": "XTSE", "^HSCE": "XHKG", "^HSI": "XHKG", "^IBEX": "XMAD", "^KS11": "XKRX",
    "^N225": "XTKS", "^NSEI": "XBOM", "^SSMI": "XSWX", "^STI": "XSES", "^TWII": "XTAI",
}  # fmt: skip
# The middle word of `VOD LN Equity`.
BLOOMBERG_CODES = {
    code: exchange
    for exchange, codes in {
        "BVMF": "BZ BS", "XAMS": "NA", "XASX": "AU AT", "XBKK": "TB", "XBOM": "IN IB IS", "XBRU": "BB",
        "XCSE": "DC", "XDUB": "ID", "XETR": "GR GY", "XHEL": "FH", "XHKG": "HK", "XIDX": "IJ", "XIST": "TI",
        "XJSE": "SJ", "XKLS": "MK", "XKRX": "KS KP KQ", "XLIS": "PL", "XLON": "LN", "XMAD": "SM SQ",
        "XMEX": "MM MF", "XMIL": "IM", "XNZE": "NZ", "XOSL": "NO", "XPAR": "FP", "XSES": "SP",
        "XSHG": "CH CG CS", "XSTO": "SS", "XSWX": "SW SE VX", "XTAE": "IT", "XTAI": "TT", "XTKS": "JP JT",
        "XTSE": "CN CT", "XWAR": "PW", "XWBO": "AV",
    }.items()
    for code in codes.split()
}  # fmt: skip
# Shenzhen and India's NSE keep the days and hours of their neighbours.
ALIASES = {"XSHE": "XSHG", "SZSE": "XSHG", "XNSE": "XBOM", "NSE": "XBOM"}
# The last zone on earth is 12 hours behind UTC.
END_OF_DAY_ANYWHERE = np.timedelta64(36, "h")
# Days with no bar are a holiday up to this length, and beyond it a hole in the data.
LONGEST_HOLIDAY = np.timedelta64(14, "D")
SQL = Queries.beside(__file__)


@dataclass(frozen=True)
class Sessions:
    """Some calendars cover only certain years. Outside them any day may be a session, with the usual hours."""

    exchange: str
    zone: str
    days: Days
    opens: Days
    closes: Days
    covered: tuple[date, date]
    weekmask: str

    def covers(self, days: Days) -> NDArray[np.bool_]:
        return (days >= np.datetime64(self.covered[0])) & (days <= np.datetime64(self.covered[1]))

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
    if ticker.endswith(" EQUITY"):
        return BLOOMBERG_CODES.get(ticker.split()[-2], NEW_YORK) if ticker.count(" ") > 1 else NEW_YORK
    _, dot, suffix = ticker.rpartition(".")
    return YAHOO_SUFFIXES.get(suffix, NEW_YORK) if dot else INDEXES.get(ticker, NEW_YORK)


def sessions_of(exchange: str, first: date, last: date) -> Sessions:
    """From before `first` to over a year past both `last` and today."""
    end = max(last, date.today()) + timedelta(days=370)
    return _sessions(
        exchange, date(min(first.year, date.today().year) // 10 * 10 - 1, 1, 1), date(end.year, 12, 31)
    )


def days_between(exchange: str, first: date, last: date) -> Days:
    days = sessions_of(exchange, first, last).days
    return days[(days >= np.datetime64(first)) & (days <= np.datetime64(last))]


@lru_cache(maxsize=32)
def _sessions(exchange: str, first: date, last: date) -> Sessions:
    from exchange_calendars.calendar_utils import global_calendar_dispatcher

    # Only the class knows its bounds, and a calendar cannot be made without respecting them.
    kind = global_calendar_dispatcher._calendar_factories[exchange]
    start = max(first, kind.bound_min().date()) if kind.bound_min() else first
    end = min(last, kind.bound_max().date()) if kind.bound_max() else last
    start = min(start, end - timedelta(days=300))
    calendar = kind(start=str(start), end=str(end))
    zone, days = str(calendar.tz), calendar.sessions.to_numpy("datetime64[D]")
    before = np.arange(np.datetime64(first), np.datetime64(start))
    after = np.arange(np.datetime64(end + timedelta(days=1)), np.datetime64(last + timedelta(days=1)))
    opens, closes = (
        np.concatenate(
            [_at_usual_hour(before, known[:50], zone), known, _at_usual_hour(after, known[-50:], zone)]
        )
        for known in (times.to_numpy("datetime64[us]") for times in (calendar.opens, calendar.closes))
    )
    days = np.concatenate([before, days, after])
    return Sessions(exchange, zone, days, opens, closes, (start, end), calendar.weekmask)


def _at_usual_hour(days: Days, nearby: Days, zone: str) -> Days:
    """On each day, the median time of the instants `nearby` on the clocks of `zone`."""
    local = pc.local_timestamp(pa.array(nearby, pa.timestamp("us", zone))).to_numpy()
    hour = np.sort(local - local.astype("datetime64[D]"))[len(local) // 2]
    return np.asarray(pc.assume_timezone(pa.array(days + hour), zone, nonexistent="latest").to_numpy())


def store_sessions(connection: Connection, sessions: Sessions) -> None:
    """Add the days that raw.sessions lacks, and correct those that the calendar or the bars have since changed."""
    utc = pa.timestamp("us", "UTC")
    columns = {
        "date": sessions.days,
        "opens_at": pa.array(sessions.opens, utc),
        "closes_at": pa.array(sessions.closes, utc),
    }
    with registered(connection, "calendar", pa.table(columns).filter(_are_open(connection, sessions))):
        connection.execute(
            """
            delete from raw.sessions
            where exchange = $1
                and date between $2 and $3
                and (date, opens_at, closes_at) not in (select (date, opens_at, closes_at) from calendar)
            """,
            [sessions.exchange, sessions.days[0].item(), sessions.days[-1].item()],
        )
        connection.execute(
            "insert into raw.sessions select $1, * from calendar "
            "where date not in (select date from raw.sessions where exchange = $1)",
            [sessions.exchange],
        )


def _are_open(connection: Connection, sessions: Sessions) -> NDArray[np.bool_]:
    """Outside the calendar's years the loaded bars show the sessions. Where they cannot, the usual weekdays do."""
    days, covered = sessions.days, sessions.covers(sessions.days)
    if covered.all():
        return covered
    bars = SQL.run(connection, "traded_days", exchange=sessions.exchange).fetchnumpy()
    traded = bars["date"].astype("datetime64[D]")
    traded = traded[bars["most_traded"] | np.is_busday(traded, sessions.weekmask)]
    bounds = np.concatenate([[np.datetime64(date.min)], traded, [np.datetime64(date.max)]])
    following = np.searchsorted(bounds, days)
    unseen = bounds[following] - bounds[following - 1] > LONGEST_HOLIDAY
    return np.asarray(covered | np.isin(days, traded) | (unseen & np.is_busday(days, sessions.weekmask)))


def fits_calendar(days: Days, closes: NDArray[np.float64], sessions: Sessions) -> bool:
    """False if prices keep moving on closed days, or come weekly. Missing days may be halts, so they pass."""
    moved = np.diff(closes, prepend=np.nan) != 0
    strays = int((moved & ~sessions.find(days)[1]).sum())
    return _days_apart(days) <= 4 and (strays < 2 or strays <= 0.01 * int(sessions.covers(days).sum()))


def calendar_note(days: Days, sessions: Sessions, on_calendar: bool) -> str | None:
    """What the user should know of a ticker whose days the calendar does not simply give."""
    if (apart := _days_apart(days)) > 14:
        spacing = "monthly" if 27 <= apart <= 35 else f"about {apart} days apart"
        return f"Its bars are {spacing}, so they give no returns to forecast. Load daily or weekly bars."
    if apart == 7:
        return "Its bars are weekly, so a horizon of 1 is a week."
    if not on_calendar:
        return f"Its days do not fit {sessions.exchange}, so they are its calendar. If it has one, pass --exchange."
    if days[0] < np.datetime64(sessions.covered[0]):
        start = f"The calendar of {sessions.exchange} begins on {sessions.covered[0]}."
        return f"{start} Before then, the days that have bars are its sessions."
    if days[-1] >= np.datetime64(sessions.covered[1]):
        return (
            f"The calendar of {sessions.exchange} ends on {sessions.covered[1]}. After it, the days that have "
            "bars are its sessions, and no holiday is foreseen. A newer exchange-calendars may know them."
        )
    return None


def _days_apart(days: Days) -> int:
    """The median step. Too few days to tell are taken for daily, and so are days that fill half their span."""
    if len(days) <= 5 or days[-1] - days[0] < np.timedelta64(2 * len(days), "D"):
        return 1
    return int(np.quantile(np.diff(days).astype(int), 0.5, method="lower"))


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
