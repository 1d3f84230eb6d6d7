"""The unit of work that a worker gets: some models, each on one fold of one panel."""

import pickle
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from foldhouse.ml.core.folds import Fold
from foldhouse.ml.core.jobs import Job
from foldhouse.ml.core.sample import FloatArray, IntArray, Sample
from foldhouse.ml.daily.panel import Panel
from foldhouse.ml.daily.registry import Recipe


@dataclass(frozen=True)
class Fit:
    recipe: Recipe
    fold: Fold
    rows: IntArray  # the days to forecast: the fold's test rows and, in the last fold, the newest day


@dataclass(frozen=True)
class Fitted:
    rows: IntArray
    y_pred: FloatArray
    p_up: FloatArray | None = None
    importances: FloatArray | None = None
    weights: FloatArray | None = None
    epochs: tuple[Any, ...] = ()
    trials: tuple[Any, ...] = ()
    model: bytes | None = None  # pickled, where it is small and will be asked for again


@dataclass(frozen=True)
class Fits(Job):
    panel: Panel
    fits: list[Fit]
    start_from: bytes | None = None  # the fold before, for a warm start
    fitted: bytes | None = None  # this very fold, trained earlier: only the forecasts are new

    @property
    def cost(self) -> float:
        return sum(1 if fit.recipe.kind == "linear" else 20 for fit in self.fits)

    @property
    def takes_gpu(self) -> bool:
        return any(fit.recipe.takes_gpu() for fit in self.fits)

    def run(self) -> list[Fitted]:
        """One thread a job: the parallelism is across jobs, and results then do not depend on --jobs."""
        results = []
        for _, group in groupby(self.fits, key=lambda fit: fit.recipe):
            fits = list(group)
            # Building imports the model's library, whose thread pool must exist before it can be limited.
            models: list[Any] = [
                pickle.loads(self.fitted) if self.fitted else fit.recipe.build() for fit in fits
            ]
            with _one_thread():
                samples = [self.panel.samples(fit.fold.train, fit.rows) for fit in fits]
                if not self.fitted:
                    _train(models, [train for train, _ in samples], self.start_from)
                results += [
                    _forecast(fit, model, test)
                    for fit, model, (_, test) in zip(fits, models, samples, strict=True)
                ]
        return results


@contextmanager
def _one_thread() -> Iterator[None]:
    # torch keeps a count of its own, which it would put back into OpenMP on first use.
    torch = sys.modules.get("torch")
    threads = torch and torch.get_num_threads()
    with _thread_pools(len(sys.modules)).limit(limits=1):
        if torch:
            torch.set_num_threads(1)
        yield
    if torch:
        torch.set_num_threads(threads)


@lru_cache(maxsize=1)
def _thread_pools(modules_loaded: int) -> ThreadpoolController:
    """Finding the pools takes longer than a linear fit, and only an import can add one."""
    return ThreadpoolController()


def _train(models: list[Any], trains: list[Sample], start_from: bytes | None) -> None:
    if start_from:
        models[0].start_from(pickle.loads(start_from))
    if len(models) > 1 and hasattr(models[0], "fit_together"):
        models[0].fit_together(models, trains)
    else:
        for model, train in zip(models, trains, strict=True):
            model.fit(train)


def _forecast(fit: Fit, model: Any, test: Sample) -> Fitted:
    return Fitted(
        rows=fit.rows.astype(np.min_scalar_type(fit.rows.max(initial=0))),  # a third of the cache otherwise
        y_pred=np.asarray(model.predict(test), dtype=np.float64),
        p_up=model.probability(test) if hasattr(model, "probability") else None,
        importances=getattr(model, "importances", None),
        weights=getattr(model, "weights", None),
        epochs=tuple(getattr(model, "epochs", ())),
        trials=tuple(getattr(model, "trials", ())),
        model=pickle.dumps(model) if _is_kept(fit, model) else None,
    )


def _is_kept(fit: Fit, model: Any) -> bool:
    """A network may start the next fold. The fold in force has tomorrow's bar to forecast from."""
    if fit.recipe.kind == "network":
        return hasattr(model, "start_from")
    return fit.recipe.kind in ("linear", "stack") and len(fit.rows) > len(fit.fold.test)
