"""Turn one model's folds into jobs: skip what is cached, and chain the folds that start warm."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from foldhouse.ml.core.cache import FoldCache, digest, prefix_digests
from foldhouse.ml.core.folds import Fold
from foldhouse.ml.core.jobs import Chain
from foldhouse.ml.core.sample import IntArray
from foldhouse.ml.daily.fitting import Fit, Fits, Fitted
from foldhouse.ml.daily.panel import Panel
from foldhouse.ml.daily.registry import Recipe

# One file of the cache. By the key of a fold's training: the hash of its test rows, and its results.
Saved = dict[str, tuple[str, Fitted]]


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
        panel, forecast = self.panel, [self.rows_to_forecast(fold) for fold in self.folds]
        last_days = [rows[-1] for rows in (*forecast, *(fold.train for fold in self.folds))]
        history = prefix_digests(panel.x, last_days)
        return [
            (
                digest(history[fold.train[-1]], fold.train, panel.y[fold.train], panel.horizon),
                digest(history[rows[-1]], rows),
            )
            for fold, rows in zip(self.folds, forecast, strict=True)
        ]


class Training:
    """One model on every fold of a layout. `results` fills as the chains are run."""

    def __init__(self, layout: Layout, recipe: Recipe, cache: FoldCache) -> None:
        self.layout, self.recipe = layout, recipe
        self.cache = cache if recipe.is_cacheable else FoldCache()
        self.fits = [Fit(recipe, fold, layout.rows_to_forecast(fold)) for fold in layout.folds]
        self.results: dict[int, Fitted] = {}
        self.reused = 0  # the folds that needed no fit
        self._is_quick = recipe.kind in ("baseline", "linear", "stack")
        self._keys: list[str] = []
        self._files: dict[str, Saved] = {}
        self._models: dict[int, bytes] = {}  # of the folds that are trained, but have new days to forecast

    def chains(self) -> list[Chain]:
        model = self.recipe.build() if self.recipe.kind == "network" else None
        warm = getattr(model, "warm_starts", False)
        if self.cache.folder is not None:
            self._keys = self._train_keys(warm, str(getattr(model, "device", "")))
            self._read_cache()
        pending = [index for index in range(len(self.fits)) if index not in self.results]
        if warm:
            return [self._one_by_one(pending, warm=True)] if pending else []
        side_by_side = self._is_quick or self.recipe.takes_gpu()
        together = [index for index in pending if side_by_side and index not in self._models]
        alone = [
            self._one_by_one([index], warm=False) for index in reversed(pending) if index not in together
        ]
        return [self._together(together), *alone] if together else alone

    def _train_keys(self, warm: bool, device: str) -> list[str]:
        keys, identity = [""], (self.recipe.identity, device, self.recipe.takes_gpu())
        for train_hash, _ in self.layout.hashes:
            keys.append(digest(identity, train_hash, keys[-1] if warm else ""))
        return keys[1:]

    def _file_of(self, index: int) -> str:
        """A slow fold has a file of its own. Quick ones share one, named after the first of them."""
        return self._keys[0 if self._is_quick else index]

    def _read_cache(self) -> None:
        names = {self._file_of(index) for index in range(len(self.fits))}
        self._files = {name: self.cache.get(name) or {} for name in names}
        for index, (_, test_hash) in enumerate(self.layout.hashes):
            saved_hash, saved = self._files[self._file_of(index)].get(self._keys[index], ("", None))
            if saved and saved_hash == test_hash:
                self.results[index] = saved
            elif saved and saved.model:
                self._models[index] = saved.model
        self.reused = len(self.results) + len(self._models)
        if self._is_quick:
            # Forecasting a new day takes less than sending it to a worker, or writing the file again.
            for index in self._models:
                self._keep([index], self._job(index).run())

    def _job(self, index: int) -> Fits:
        return Fits(self.layout.panel, [self.fits[index]], fitted=self._models.get(index))

    def _one_by_one(self, indexes: Iterable[int], warm: bool) -> Chain:
        for index in indexes:
            job = self._job(index)
            if warm and index and not job.fitted:
                job = replace(job, start_from=self.results[index - 1].model)
            self._keep([index], (yield job))
            self._write(index)

    def _together(self, indexes: list[int]) -> Chain:
        self._keep(indexes, (yield Fits(self.layout.panel, [self.fits[index] for index in indexes])))
        self._write(*indexes)

    def _keep(self, indexes: list[int], results: list[Fitted]) -> None:
        for index, result in zip(indexes, results, strict=True):
            self.results[index] = result
            if self._files:
                self._files[self._file_of(index)][self._keys[index]] = (self.layout.hashes[index][1], result)

    def _write(self, *indexes: int) -> None:
        for name in {self._file_of(index) for index in indexes if self._files}:
            self.cache.put(name, self._files[name])
