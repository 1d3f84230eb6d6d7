"""Ctrl-C. Libraries turn KeyboardInterrupt into errors of their own, so the signal itself is remembered."""

import signal
import threading
from types import FrameType

PRESSED = threading.Event()


def watch_for_ctrl_c() -> None:
    def remember(number: int, frame: FrameType | None) -> None:
        PRESSED.set()
        raise KeyboardInterrupt

    signal.signal(signal.SIGINT, remember)
