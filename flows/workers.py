"""Fan jobs out over local processes with Prefect's task runner. Workers get arrays, never the database."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from queue import SimpleQueue
from typing import Any

from joblib import cpu_count
from prefect import task
from prefect.cache_policies import NO_CACHE
from prefect.futures import PrefectFuture
from prefect.task_runners import ProcessPoolTaskRunner
from prefect.utilities.annotations import quote

from foldhouse.ml.fitting import Job, run_job
from foldhouse.ml.scheduling import Chain, advance

log = logging.getLogger(__name__)

# Starting the workers takes as long as about this many linear fits.
FITS_WORTH_WORKERS = 100
SECONDS_BETWEEN_REPORTS = 5


@task(name="fit", cache_policy=NO_CACHE, persist_result=False)
def call(work: Callable[[Any], Any], argument: Any) -> Any:
    return work(argument)


class Workers:
    """The processes start with the first job that they are given."""

    def __init__(self, count: int, resources: ExitStack) -> None:
        self.count = count
        self._resources = resources
        self._runner: ProcessPoolTaskRunner | None = None
        self._fits = 0
        self._reported_at = time.monotonic()

    def submit(self, work: Callable[[Any], Any], argument: Any) -> PrefectFuture[Any]:
        """Run `work(argument)` on a worker."""
        if self._runner is None:
            self._runner = self._resources.enter_context(_process_pool(self.count))
        return self._runner.submit(call, {"work": work, "argument": quote(argument)})

    def map(self, work: Callable[[Any], Any], arguments: Iterable[Any]) -> Iterator[Any]:
        """As the built-in map, taking only as many arguments ahead as keep the workers busy."""
        running: deque[PrefectFuture[Any]] = deque()
        for argument in arguments:
            running.append(self.submit(work, argument))
            if len(running) > 2 * self.count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()

    def execute(self, chains: Sequence[Chain]) -> None:
        """Run every chain to its end, keeping each worker fed and little else in memory."""
        ready = deque((chain, job) for chain in chains if (job := advance(chain)))
        in_parallel = (
            self.count > 1 and len(ready) > 1 and (self._runner or _worth_workers([job for _, job in ready]))
        )
        finished: SimpleQueue[tuple[Chain, Job, PrefectFuture[Any]]] = SimpleQueue()
        running = 0
        while ready or running:
            if not in_parallel:
                chain, job = ready.popleft()
                results = run_job(job)
            elif ready and running <= self.count:
                chain, job = ready.popleft()
                self.submit(run_job, job).add_done_callback(lambda f, c=chain, j=job: finished.put((c, j, f)))  # type: ignore[misc]
                running += 1
                continue
            else:
                chain, job, future = finished.get()
                results = future.result()
                running -= 1
            if following := advance(chain, results):
                ready.appendleft((chain, following))
            self._report(job, waiting=len(ready) + running)

    def _report(self, job: Job, waiting: int) -> None:
        self._fits += len(job.fits)
        if time.monotonic() - self._reported_at > SECONDS_BETWEEN_REPORTS:
            self._reported_at = time.monotonic()
            last = job.fits[-1]
            log.info(
                "  %d fits done, last %s on fold %d; %d jobs waiting",
                self._fits,
                last.recipe.name,
                last.fold.fold_id,
                waiting,
            )


@contextmanager
def workers(jobs: int | None) -> Iterator[Workers]:
    with ExitStack() as resources:
        yield Workers(jobs or cpu_count(), resources)


def _worth_workers(jobs: Sequence[Job]) -> bool:
    return (
        sum(1 if fit.recipe.kind == "linear" else 20 for job in jobs for fit in job.fits) > FITS_WORTH_WORKERS
    )


@contextmanager
def _process_pool(count: int) -> Iterator[ProcessPoolTaskRunner]:
    others = set(multiprocessing.active_children())
    # Prefect forwards the workers' events from a thread that knows only the user's own server. With none, it
    # would start one to receive them.
    filters = [] if os.environ.get("PREFECT_API_URL") else [lambda: _discard]
    with ProcessPoolTaskRunner(count, filters, initializer=_follow_the_parent) as runner:
        try:
            yield runner
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def _discard(message_type: str, message_payload: Any) -> None:
    return None


def _follow_the_parent() -> None:
    """Ctrl-C reaches every process of the terminal. Only the parent answers it, and no worker outlives that."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def end_with_parent() -> None:
        parent = multiprocessing.parent_process()
        assert parent is not None
        parent.join()
        os._exit(1)

    threading.Thread(target=end_with_parent, daemon=True).start()
