"""The one cached fan-out. A study describes its fits as jobs, and is not told where they run."""

from collections.abc import Callable, Generator, Hashable, Mapping, Sequence
from typing import Any

from foldhouse.ml.core.cache import FoldCache, digest


class Job:
    """What a worker is sent, so it must pickle."""

    @property
    def cost(self) -> float:
        """About how many linear fits of one ticker would take as long."""
        return 1

    @property
    def takes_gpu(self) -> bool:
        return False

    @property
    def is_cacheable(self) -> bool:
        return True

    @property
    def key(self) -> str:
        """A hash of all that the result depends on."""
        return digest(type(self).__name__, *vars(self).values())

    def run(self) -> Any:
        raise NotImplementedError


# Yields a job, is sent its result, and yields the next. Different chains may run side by side.
Chain = Generator[Job, Any]


class FanOut:
    """This one runs every job in the calling process. With no cache, nothing is kept."""

    def __init__(self, cache: FoldCache | None = None) -> None:
        self.cache = cache or FoldCache()

    def execute(self, chains: Sequence[Chain]) -> None:
        for chain in chains:
            job = advance(chain)
            while job is not None:
                job = advance(chain, job.run())

    def results[Name: Hashable](self, jobs: Mapping[Name, Callable[[], Job]]) -> dict[Name, Any]:
        """Each job's result, from the cache if it is there. Jobs are made as they are due, to bound memory."""
        found: dict[Name, Any] = dict.fromkeys(jobs)

        def cached(name: Name) -> Chain:
            job = jobs[name]()
            cache = self.cache if job.is_cacheable else FoldCache()
            found[name] = cache.get(key := job.key)
            if found[name] is None:
                found[name] = yield job
                cache.put(key, found[name])

        self.execute([cached(name) for name in jobs])
        return found


def advance(chain: Chain, result: Any = None) -> Job | None:
    """Hand a chain the result of its last job, and take its next one, if any."""
    try:
        return chain.send(result)
    except StopIteration:
        return None
