"""Ctrl-C. Libraries turn KeyboardInterrupt into errors of their own or swallow it, so the signal is remembered."""

import logging
import os
import signal
import sys
import threading
from types import FrameType

PRESSED = threading.Event()
EXIT_STATUS = 130
# A process may end at any instant without harm to the warehouse, so tidying up is given only this long.
GRACE_SECONDS = 6


def watch_for_ctrl_c() -> None:
    """A service manager's SIGTERM counts as Ctrl-C."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _stop)


def _stop(number: int, frame: FrameType | None) -> None:
    if PRESSED.is_set():
        os._exit(EXIT_STATUS)
    PRESSED.set()
    # What is cut short now fails noisily, and none of it is news.
    logging.disable()
    sys.unraisablehook = lambda _: None
    threading.excepthook = lambda _: None
    deadline = threading.Timer(GRACE_SECONDS, os._exit, [EXIT_STATUS])
    deadline.daemon = True
    deadline.start()
    raise KeyboardInterrupt
