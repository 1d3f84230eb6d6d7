"""Daily bars from Yahoo, through yfinance."""

import logging
from datetime import UTC, date, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pyarrow as pa
import yfinance as yf
from curl_cffi import requests
from yfinance import exceptions
from yfinance.data import YfData

from foldhouse.features import MARKET_SERIES
from foldhouse.settings.services import ServicesSettings
from foldhouse.warehouse import calendars
from foldhouse.warehouse.ingest.bars.seams import EXACT
from foldhouse.warehouse.ingest.held import HeldBars
from foldhouse.warehouse.ingest.services.http import (
    RateLimit,
    RetryPolicy,
    ServiceError,
    TransientServiceError,
    one_line,
)

NAMES = {
    "Open": "open",
    "High": "high",
    "Low": "low",
    "Close": "close",
    "Adj Close": "adj_close",
    "Volume": "volume",
    "Dividends": "dividend",
    "Stock Splits": "split",
}
# Yahoo does not say when a bar is final. One kept too early is put right by the next fetch's overlap.
SETTLING = timedelta(hours=1)
NO_SUCH_PRICES = ("No data found", "Data doesn't exist")


class Yahoo:
    def __init__(self, settings: ServicesSettings, folder: Path) -> None:
        self._limit = RateLimit(1, 60 / settings.yahoo_requests_per_minute)
        self._retry_policy = RetryPolicy.of(settings)
        self._session = _session(str(settings.yahoo_url or ""))
        yf.set_tz_cache_location(str(folder))
        # Otherwise most failures arrive as an empty frame. They are reported once, by us.
        yf.config.debug.hide_exceptions = False
        logging.getLogger("yfinance").setLevel(logging.CRITICAL)

    def new_bars(
        self, ticker: str, held: HeldBars | None, start: date | None, exchange: str | None
    ) -> pa.Table:
        """The days after those held, or the whole history if Yahoo has rewritten it."""
        if held is None or (
            start and start < held.first and self._has_days_before(ticker, start, held.first)
        ):
            frame = self._history(ticker, start)
        else:
            frame = self._history(ticker, held.last_days[0])
            if _is_rewritten(frame, held):
                frame = self._history(ticker, held.first)
        frame = _finished(
            frame, ticker, exchange or (held and held.exchange) or calendars.exchange_of(ticker)
        )
        if frame["close"].isna().all():
            raise ServiceError("Yahoo sent no finished day. Check the symbol and --start.")
        columns = {name: frame[name].to_numpy(float) for name in NAMES.values()}
        return pa.table({"ticker": pa.repeat(ticker, len(frame)), "date": _days(frame)} | columns)

    def _has_days_before(self, ticker: str, start: date, end: date) -> bool:
        try:
            return bool((_days(self._history(ticker, start, end)) < np.datetime64(end)).any())
        except ServiceError as error:
            if error.status != 404:
                raise
            return False

    def _history(self, ticker: str, start: date | None, end: date | None = None) -> pd.DataFrame:
        span = {"start": str(start), "end": end and str(end)} if start else {"period": "max"}

        def attempt() -> pd.DataFrame:
            self._limit.wait()
            # The cache would answer a retry with the error that caused it.
            YfData.cache_get.cache_clear()
            self._session.last_chart = None
            try:
                symbol = yf.Ticker(ticker, session=self._session)
                frame = symbol.history(
                    **span, auto_adjust=False, actions=True, timeout=self._retry_policy.timeout_seconds
                )
            except Exception as error:
                raise self._failure(error) from None
            if frame.empty:
                raise self._failure(exceptions.YFPricesMissingError(ticker, ""))
            return frame.rename(columns=NAMES)

        return self._retry_policy.retry(attempt)

    def _failure(self, error: Exception) -> ServiceError:
        """yfinance calls the ticker missing after almost any error, so Yahoo's own answer decides."""
        if isinstance(error, exceptions.YFRateLimitError):
            return TransientServiceError(
                "Yahoo is limiting requests.", 429, wait=10 * self._retry_policy.retry_seconds
            )
        if (answer := self._session.last_chart) is not None:
            has_result, reason = _result_and_reason(answer)
            is_empty = has_result and isinstance(error, exceptions.YFPricesMissingError)
            if is_empty or reason.startswith(NO_SUCH_PRICES):
                return ServiceError(
                    "Yahoo has no prices for it. The symbol may be misspelt or delisted.", 404
                )
            if reason or not answer.ok:
                return TransientServiceError(
                    f"Yahoo answered {answer.status_code}: {one_line(reason or answer.reason)}."
                )
        # The text of a transport error holds the address, with Yahoo's session token.
        return TransientServiceError(f"Yahoo gave no usable answer ({type(error).__name__}).")


def _result_and_reason(answer: requests.Response) -> tuple[bool, str]:
    """The body's one key is `chart`, or `finance` where the request was turned away."""
    try:
        [body] = answer.json().values()
        return bool(body.get("result")), str((body.get("error") or {}).get("description") or "")
    except ValueError, AttributeError:
        return False, ""


def _days(frame: pd.DataFrame) -> calendars.Days:
    """The index is midnight at the exchange, so its local date is the trading day."""
    return frame.index.tz_localize(None).to_numpy("datetime64[D]")


def _is_rewritten(frame: pd.DataFrame, held: HeldBars) -> bool:
    """A dividend rewrites every earlier adjusted close, and a split every column, sometimes days late."""
    days = _days(frame)
    _, delivered, stored = np.intersect1d(
        days, np.array(held.last_days, "datetime64[D]"), return_indices=True
    )
    now = frame[["close", "adj_close"]].to_numpy(float)[delivered]
    before = np.array([held.closes, held.adj_closes], float).T[stored]
    changed = not len(delivered) or not np.allclose(now, before, rtol=EXACT, atol=0, equal_nan=True)
    new_dividend = (frame["dividend"].to_numpy()[days > np.datetime64(held.last_days[-1])] > 0).any()
    return bool(changed or new_dividend or (frame["split"] > 0).any())


def _finished(frame: pd.DataFrame, ticker: str, exchange: str) -> pd.DataFrame:
    """Yahoo sends today's bar unmarked. It is finished only after a close that the calendar knows."""
    now = datetime.now(UTC)
    days, today = _days(frame), now.astimezone(frame.index.tz).date()
    sessions = calendars.sessions_of(exchange, today, today)
    # Currencies and futures (EURUSD=X, ES=F) trade past any stock exchange's close.
    on_calendar = ticker in MARKET_SERIES or (str(frame.index.tz) == sessions.zone and "=" not in ticker)
    closed = calendars.known_at(ticker, days, sessions, on_calendar) <= np.datetime64(
        now.replace(tzinfo=None) - SETTLING
    )
    return frame[(days < np.datetime64(today)) | closed]


class _Session(requests.Session):
    """Imitates a browser as yfinance's own does, without which Yahoo blocks sooner, and keeps the last chart."""

    def __init__(self, relay_url: str) -> None:
        super().__init__(impersonate="chrome")
        self._relay_url = relay_url.rstrip("/")
        self.last_chart: requests.Response | None = None

    def request(self, method: Any, url: str, *arguments: Any, **options: Any) -> Any:
        # yfinance's hosts are constants.
        if self._relay_url:
            url = self._relay_url + urlsplit(url)._replace(scheme="", netloc="").geturl()
        if "/finance/chart/" not in url:
            return super().request(method, url, *arguments, **options)
        self.last_chart = None
        self.last_chart = super().request(method, url, *arguments, **options)
        return self.last_chart


# yfinance keeps one token for the process, and it is valid only with its session's cookie.
_session = cache(_Session)
