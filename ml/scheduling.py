"""Turn one model's folds into jobs: skip what is cached, and chain the folds that start warm."""

from collections.abc import Callable, Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldhouse.ml.fitting import Fit, Fitted, Job, run_job
from foldhouse.ml.fold_cache import FoldCache, digest
from foldhouse.ml.folds import Fold
from foldhouse.ml.panel import Panel
from foldhouse.ml.registry import Recipe
from foldhouse.ml.sample import IntArray

# Yields a job, is sent its results, and yields the next. Different chains may run side by side.
Chain = Generator[Job, list[Fitted], None]
Executor = Callable[[Sequence[Chain]], None]


@dataclass(frozen=True)
class Layout:
    """A panel and its folds."""

    panel: Panel
    folds: list[Fold]
    newest: int | None = None  # the day to forecast whose outcome is still to come

    def rows_to_forecast(self, fold: Fold) -> IntArray:
        is_live = self.newest is not None and fold is self.folds[-1]
        return np.append(fold.test, self.newest) if is_live and self.newest is not None else fold.test

    @cached_property
    def hashes(self) -> list[tuple[str, str]]:
        """For each fold: a hash of all that a model sees in training, and of all that it sees in testing."""
        pairs = (self.panel.samples(fold.train, self.rows_to_forecast(fold)) for fold in self.folds)
        return [
            (
                digest(train.history, train.rows, train.y, train.horizon),
                digest(test.history[len(train.history) :], test.rows),
            )
            for train, test in pairs
        ]


class Training:
    """One model on every fold of a layout. `results` fills as the chains are run."""

    def __init__(self, layout: Layout, recipe: Recipe, cache: FoldCache) -> None:
        self.layout, self.recipe = layout, recipe
        # Baselines are quicker to fit than to read back, and a user's file may import code that no hash sees.
        self.cache = FoldCache() if recipe.kind in ("baseline", "user") else cache
        self.fits = [Fit(recipe, fold, layout.rows_to_forecast(fold)) for fold in layout.folds]
        self.results: dict[int, Fitted] = {}
        self.reused = 0

    def chains(self) -> list[Chain]:
        model = self.recipe.build() if self.recipe.kind == "network" else None
        warm = getattr(model, "warm_starts", False)
        self.train_keys = self._train_keys(warm, str(getattr(model, "device", "")))
        for index in range(len(self.fits)):
            if (cached := self.cache.get(self.train_keys[index])) and cached[0] == self.layout.hashes[index][
                1
            ]:
                self.results[index] = cached[1]
        self.reused = len(self.results)
        pending = [index for index in range(len(self.fits)) if index not in self.results]
        if warm:
            return [self._one_by_one(pending, warm=True)] if pending else []
        if self.recipe.kind in ("baseline", "linear", "stack") or _runs_on_gpu(self.recipe):
            return [self._together(pending)] if pending else []
        return [self._one_by_one([index], warm=False) for index in reversed(pending)]

    def _train_keys(self, warm: bool, device: str) -> list[str]:
        if self.cache.folder is None:
            return [""] * len(self.fits)
        keys, identity = [""], (self.recipe.identity, device, _runs_on_gpu(self.recipe))
        for train_hash, _ in self.layout.hashes:
            keys.append(digest(identity, train_hash, keys[-1] if warm else ""))
        return keys[1:]

    def _one_by_one(self, indexes: Iterable[int], warm: bool) -> Chain:
        for index in indexes:
            _, earlier = self.cache.get(self.train_keys[index]) or (None, None)
            job = Job(self.layout.panel, [self.fits[index]], fitted=earlier.model if earlier else None)
            if warm and index and not job.fitted:
                job = replace(job, start_from=self.results[index - 1].model)
            [result] = yield job
            self._keep(index, result)

    def _together(self, indexes: list[int]) -> Chain:
        results = yield Job(self.layout.panel, [self.fits[index] for index in indexes])
        for index, result in zip(indexes, results, strict=True):
            self._keep(index, result)

    def _keep(self, index: int, result: Fitted) -> None:
        self.results[index] = result
        if self.cache.folder is not None:
            self.cache.put(self.train_keys[index], (self.layout.hashes[index][1], result))


def advance(chain: Chain, results: list[Fitted] | None = None) -> Job | None:
    """Hand a chain the results of its last job, and take its next one, if any."""
    try:
        return next(chain) if results is None else chain.send(results)
    except StopIteration:
        return None


def run_here(chains: Sequence[Chain]) -> None:
    """The executor that needs no workers."""
    for chain in chains:
        job = advance(chain)
        while job is not None:
            job = advance(chain, run_job(job))


def _runs_on_gpu(recipe: Recipe) -> bool:
    if recipe.kind != "network" or recipe.device == "cpu":
        return False
    import torch

    return torch.cuda.is_available()
