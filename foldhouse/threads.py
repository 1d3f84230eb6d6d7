"""Python's work beside DuckDB's. DuckDB lets go of the interpreter's lock, so two threads then use two cores."""

import sys
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from importlib import import_module
from typing import Any

# Seconds. Each short query would otherwise wait 5 ms to get the lock back.
SWITCH_INTERVAL = 0.00025

_imports: list[Future[Any]] = []


@contextmanager
def second_thread() -> Iterator[ThreadPoolExecutor]:
    usual, pool = sys.getswitchinterval(), ThreadPoolExecutor(1)
    sys.setswitchinterval(SWITCH_INTERVAL)
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)
        sys.setswitchinterval(usual)


def read_ahead[Item](source: Iterator[Item]) -> Iterator[Item]:
    """Each item is made while the one before it is used. None ends it."""
    with second_thread() as reader:
        coming = reader.submit(next, source, None)
        while (item := coming.result()) is not None:
            coming = reader.submit(next, source, None)
            yield item


def import_meanwhile(thread: ThreadPoolExecutor, name: str) -> None:
    """A failure shows again at the module's first use."""
    if name not in sys.modules:
        _imports.append(thread.submit(import_module, name))


def finish_imports() -> None:
    """Call before importing a library. Two threads that import the same one can each find it half made."""
    wait(_imports)
    _imports.clear()
