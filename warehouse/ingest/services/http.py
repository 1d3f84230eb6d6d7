"""Call a service politely: an honest name, time-outs, its rate limit, retries, and no key in a message."""

import logging
import re
import time
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self
from urllib.parse import quote_plus

import httpx
import tenacity

from foldhouse import __version__
from foldhouse.errors import FoldhouseError
from foldhouse.settings.services import ServicesSettings

log = logging.getLogger(__name__)

LONGEST_WAIT = 120
OWN_AGENT = f"foldhouse/{__version__}"
LIBRARY_AGENT = f"python-httpx/{httpx.__version__}"


class ServiceError(FoldhouseError):
    """One request failed for good. Others may still work."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class BlockedError(ServiceError):
    """The service refuses this caller, so further requests would fail too, or prolong a block."""


class TransientServiceError(ServiceError):
    """Worth another try, after `wait` seconds if the service asked for that."""

    def __init__(self, message: str, status: int | None = None, wait: float = 0) -> None:
        super().__init__(message, status)
        self.wait = wait


@dataclass
class RateLimit:
    """At most `requests` in any span of `seconds`."""

    requests: int
    seconds: float
    _sent: deque[float] = field(default_factory=deque)

    def wait(self) -> None:
        if len(self._sent) >= self.requests:
            # The margin allows for an earlier request that was slower to arrive.
            time.sleep(max(0, self._sent.popleft() + 1.02 * self.seconds - time.monotonic()))
        self._sent.append(time.monotonic())


@dataclass(frozen=True)
class RetryPolicy:
    timeout_seconds: float = 30
    attempts: int = 4
    retry_seconds: float = 2

    @classmethod
    def of(cls, settings: ServicesSettings) -> Self:
        return cls(settings.timeout_seconds, settings.attempts, settings.retry_seconds)

    def retry[Answer](self, call: Callable[[], Answer]) -> Answer:
        """Repeat on TransientServiceError, doubling the pause. A rate limit that outlasts the tries is a block."""

        def pause(state: tenacity.RetryCallState) -> float:
            error: Any = state.outcome and state.outcome.exception()
            return float(
                min(max(error.wait, self.retry_seconds * 2 ** (state.attempt_number - 1)), LONGEST_WAIT)
            )

        def announce(state: tenacity.RetryCallState) -> None:
            log.info(
                "%s Trying again in %.0f s.",
                state.outcome and state.outcome.exception(),
                state.upcoming_sleep,
            )

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(TransientServiceError),
            stop=tenacity.stop_after_attempt(self.attempts),
            wait=pause,
            before_sleep=announce,
            reraise=True,
        )
        try:
            return retrying(call)
        except TransientServiceError as error:
            kind = BlockedError if error.status == 429 else ServiceError
            raise kind(f"{error} Gave up after {self.attempts} tries.", error.status) from None


class Client:
    """`blocking` lists the statuses that mean "stop asking". `secret` is struck from every message."""

    def __init__(
        self,
        service: str,
        base_url: str,
        limit: RateLimit,
        retry_policy: RetryPolicy,
        *,
        headers: Mapping[str, str] | None = None,
        secret: str = "",
        blocking: tuple[int, ...] = (401,),
    ) -> None:
        self.service, self.limit, self.retry_policy = service, limit, retry_policy
        self._secret, self._blocking = secret, blocking
        self._http = httpx.Client(
            base_url=base_url,
            headers={"User-Agent": OWN_AGENT, **(headers or {})},
            timeout=retry_policy.timeout_seconds,
            follow_redirects=True,
            event_hooks={"request": [self._before_sending]},
        )
        # httpx logs each address in full, and FRED's holds the key.
        logging.getLogger("httpx").addFilter(self._allows)

    def close(self) -> None:
        logging.getLogger("httpx").removeFilter(self._allows)
        self._http.close()

    def json(self, path: str, params: Mapping[str, Any] | None = None) -> Any:
        return self._request(path, params, _read_json)

    def download(self, path: str, target: Path, params: Mapping[str, Any] | None = None) -> None:
        """`target` appears only once it is whole."""

        def save(response: httpx.Response) -> None:
            partial = target.with_name(f".{target.name}.part")
            with partial.open("wb") as file:
                file.writelines(response.iter_bytes())
            partial.replace(target)

        self._request(path, params, save)

    def scrub(self, text: str) -> str:
        secrets = (self._secret, quote_plus(self._secret)) if self._secret else ()
        for secret in secrets:
            text = text.replace(secret, "***")
        return text

    def _allows(self, record: logging.LogRecord) -> bool:
        return self.scrub(record.getMessage()) == record.getMessage()

    def _is_home(self, url: httpx.URL) -> bool:
        home = self._http.base_url
        return url.host == home.host and (url.scheme, url.port) in ((home.scheme, home.port), ("https", None))

    def _before_sending(self, request: httpx.Request) -> None:
        """Called for each redirect too. httpx keeps the Authorization header at home, but not an echoed query."""
        if self._is_home(request.url):
            self.limit.wait()
        else:
            request.url = httpx.URL(self.scrub(str(request.url)))

    def _request[Answer](
        self, path: str, params: Mapping[str, Any] | None, read: Callable[[httpx.Response], Answer]
    ) -> Answer:
        def attempt() -> Answer:
            try:
                with self._http.stream("GET", path, params=params) as response:
                    if not response.is_success:
                        raise self._failure(response)
                    return read(response)
            except (httpx.RequestError, ValueError) as error:
                problem = self.scrub(f"{type(error).__name__}: {error}").rstrip(".")
            # Raised out here, so that the original, which may hold the key, is not chained to it.
            raise TransientServiceError(f"{self.service} gave no usable answer ({problem}).")

        return self.retry_policy.retry(attempt)

    def _failure(self, response: httpx.Response) -> ServiceError:
        status = response.status_code
        try:
            body = _read_json(response)
            reason = str(body.get("error_message") or body.get("error") or body.get("message") or "")
        except ValueError, AttributeError:
            reason = " ".join(re.findall(r"<Code>(\w+)</Code>", response.text[:1000]))
        message = (
            f"{self.service} answered {status}: {one_line(self.scrub(reason or response.reason_phrase))}."
        )
        if self._secret and not self._is_home(response.url):
            message += f" It had redirected to {response.url.netloc.decode()}, which is not given the key."
        if status in self._blocking:
            return BlockedError(message, status)
        if status == 429:
            # Without Retry-After, only a whole window is sure to clear the count.
            asked = response.headers.get("Retry-After", "")
            return TransientServiceError(
                message, status, float(asked) if asked.isdecimal() else self.limit.seconds
            )
        return (
            TransientServiceError(message, status)
            if status >= 500 or status == 423
            else ServiceError(message, status)
        )


def one_line(reason: str) -> str:
    """A server's words, made fit for a terminal."""
    return "".join(filter(str.isprintable, " ".join(reason.split())))[:300].rstrip(".")


def _read_json(response: httpx.Response) -> Any:
    response.read()
    return response.json()
