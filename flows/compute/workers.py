"""Fan jobs out over local processes or a Dask cluster. Workers get arrays, never the database."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import ExitStack, contextmanager
from itertools import chain as concatenated
from typing import Any

from joblib import cpu_count

from foldhouse.flows.compute.processes import local_processes
from foldhouse.ml.core.cache import FoldCache
from foldhouse.ml.core.jobs import Chain, FanOut, Job, advance
from foldhouse.progress import Steps, progress

COST_OF_STARTING_WORKERS = 100  # in linear fits, as Job.cost is

Step = tuple[Chain, Job]


class Workers(FanOut):
    """Local processes start only once there is enough work to pay for them."""

    def __init__(
        self, cache: FoldCache, count: int, resources: ExitStack, cluster: Executor | None = None
    ) -> None:
        super().__init__(cache)
        self._count, self._resources = count, resources
        self._executor, self._is_local = cluster, cluster is None

    def execute(self, chains: Sequence[Chain]) -> None:
        with progress("Training", len(chains)) as ended:
            self._execute(self._with_workers_if_worth_it(_first_steps(chains, ended)), ended)

    def _execute(self, fresh: Iterator[Step], ended: Steps) -> None:
        """Run every chain to its end, keeping each worker fed and little else in memory."""
        following: deque[Step] = deque()
        here: deque[Step] = deque()
        running: dict[Future[Any], Step] = {}
        while True:
            while len(running) < 2 * self._count if self._executor else not here:
                if not (step := following.popleft() if following else next(fresh, None)):
                    break
                if self._executor and not self._needs_our_gpu(step[1]):
                    running[self._executor.submit(step[1].run)] = step
                else:
                    here.append(step)
            if not (running or here):
                return
            if done := wait(running, timeout=0 if here else None, return_when=FIRST_COMPLETED).done:
                finished = done.pop()
                (chain, job), result = running.pop(finished), finished.result()
            else:
                chain, job = here.popleft()
                result = job.run()
            if next_job := advance(chain, result):
                following.append((chain, next_job))
            else:
                ended.advance()

    def _with_workers_if_worth_it(self, steps: Iterator[Step]) -> Iterator[Step]:
        seen: list[Step] = []
        cost = 0.0
        while not self._executor and self._count > 1 and (step := next(steps, None)):
            seen.append(step)
            cost += 0 if self._needs_our_gpu(step[1]) else step[1].cost
            if len(seen) > 1 and cost > COST_OF_STARTING_WORKERS:
                self._executor = self._resources.enter_context(local_processes(self._count))
        return concatenated(seen, steps)

    def _needs_our_gpu(self, job: Job) -> bool:
        """This machine's GPU has one owner, this process. A cluster's workers have their own."""
        return self._is_local and job.takes_gpu


def _first_steps(chains: Sequence[Chain], ended: Steps) -> Iterator[Step]:
    for chain in chains:
        if job := advance(chain):
            yield chain, job
        else:
            ended.advance()


@contextmanager
def workers(cache: FoldCache, jobs: int | None, cluster: str | None = None) -> Iterator[Workers]:
    """`jobs` local processes, or the workers of the Dask scheduler at the address `cluster`."""
    with ExitStack() as resources:
        if cluster:
            from foldhouse.flows.compute.cluster import dask_workers

            executor = resources.enter_context(dask_workers(cluster))
            yield Workers(cache, executor.count, resources, executor)
        else:
            yield Workers(cache, jobs or cpu_count(), resources)
