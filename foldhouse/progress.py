"""The one progress bar. Work that starts inside a step of other work fills that step, and gets no bar of its own.

The bar is drawn in a terminal or a notebook, once the work has lasted a moment. A log or a pipe gets no bar, only
a plain line each minute.
"""

import logging
import sys
import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

log = logging.getLogger(__name__)


SECONDS_BEFORE_BAR = 1.0
SECONDS_BETWEEN_LINES = 60.0
LAYOUT = "{desc}: {percentage:3.0f}% |{bar:24}| {elapsed} so far, about {remaining} left"


class _Bar:
    """Goes from 0 to 1, and never back."""

    def __init__(self, label: str) -> None:
        from tqdm import tqdm

        self._label, self._done = label, 0.0
        self._started_at = self._logged_at = time.monotonic()
        self._drawn = tqdm(
            desc=label,
            total=1,
            bar_format=LAYOUT,
            delay=SECONDS_BEFORE_BAR,
            leave=False,
            miniters=0,
            smoothing=0,
            dynamic_ncols=True,
            disable=not (sys.stderr.isatty() or "ipykernel" in sys.modules),
        )

    def move_to(self, done: float) -> None:
        step = min(done, 1) - self._done
        if step <= 0:
            return
        self._done += step
        self._drawn.update(step)
        if self._drawn.disable and (now := time.monotonic()) - self._logged_at >= SECONDS_BETWEEN_LINES:
            self._logged_at = now
            left = self._drawn.format_interval((now - self._started_at) * (1 / self._done - 1))
            log.info("%s: %.0f%%, about %s left", self._label, 100 * self._done, left)

    def clear(self) -> None:
        if time.monotonic() - self._started_at >= SECONDS_BEFORE_BAR:
            self._drawn.clear()

    def close(self) -> None:
        self._drawn.close()


@dataclass
class Steps:
    """A stretch of the bar, cut into equal steps."""

    bar: _Bar
    reached: float
    size: float

    def advance(self) -> None:
        self.reached += self.size
        self.bar.move_to(self.reached)


_CURRENT: ContextVar[Steps | None] = ContextVar("steps", default=None)


@contextmanager
def progress(label: str, total: int) -> Iterator[Steps]:
    outer = _CURRENT.get()
    whole = outer or Steps(_Bar(label), 0, 1)
    _CURRENT.set(steps := Steps(whole.bar, whole.reached, whole.size / max(total, 1)))
    try:
        yield steps
    finally:
        _CURRENT.set(outer)
        if not outer:
            whole.bar.close()


def tracked[Item](items: Iterable[Item], label: str, total: int = 0) -> Iterator[Item]:
    """Each item is a step. `total` is for items that cannot be counted beforehand."""
    with progress(label, len(items) if isinstance(items, Collection) else total) as steps:
        for item in items:
            yield item
            steps.advance()


class LogHandler(logging.StreamHandler):
    """Writes a line of the log where the bar stood. The bar comes back with its next step."""

    def emit(self, record: logging.LogRecord) -> None:
        if steps := _CURRENT.get():
            steps.bar.clear()
        super().emit(record)
