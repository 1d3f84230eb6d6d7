"""Worker processes on this machine. None outlives the process that started it, however that ends."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from types import ModuleType
from typing import Any

from foldhouse.errors import TransientError
from foldhouse.ml.networks import gpu


class _Pool(ProcessPoolExecutor):
    """Ctrl-C reaches every process of the terminal, and only the parent should answer it."""

    def submit(self, work: Callable[..., Any], /, *arguments: Any, **keywords: Any) -> Future[Any]:
        # A worker starts inside this call and inherits the mask, which covers the seconds of its imports too.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        # It would also run the user's script again, from which no job needs anything.
        script, sys.modules["__main__"] = sys.modules["__main__"], ModuleType("__main__")
        try:
            return super().submit(work, *arguments, **keywords)
        finally:
            sys.modules["__main__"] = script
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)


@contextmanager
def local_processes(count: int) -> Iterator[Executor]:
    with _Pool(count, multiprocessing.get_context("spawn"), _follow_the_parent) as pool:
        try:
            yield pool
        except BrokenExecutor:
            raise TransientError(
                "A worker process died, most often for want of memory. Run again, with fewer --jobs: "
                "the finished folds are kept."
            ) from None
        finally:
            # Whatever they still do is not wanted, and unloading their libraries would take a second.
            pool.kill_workers()


def _follow_the_parent() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gpu.leave_to_parent()

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
