"""Fit each model on each fold, and score the fold's test dates."""

import multiprocessing
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from foldhouse.ml.core.cache import digest
from foldhouse.ml.core.folds import Fold
from foldhouse.ml.core.jobs import FanOut, Job
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.networks import gpu
from foldhouse.ml.ranking.entrants import ENSEMBLE_MEMBERS, Entrant
from foldhouse.ml.ranking.models import Ranker
from foldhouse.ml.ranking.panel import Panel
from foldhouse.ml.ranking.ranks import Ranks, spans


class Scores(NamedTuple):
    values: FloatArray  # of each row; NaN where it is in no test window
    contributions: FloatArray  # stocks of the newest date x features


@dataclass(frozen=True)
class Fit(Job):
    entrant: Entrant
    panel: Panel
    fold: Fold
    rows_digest: str
    threads: int

    @property
    def cost(self) -> float:
        """The others fill every core from one process, and would gain nothing from the copying of their rows."""
        return len(self.fold.train) / 500 if self.entrant.name == "mlp" or self.entrant.recipe else 0

    @property
    def takes_gpu(self) -> bool:
        device = self.entrant.options.device
        return self.entrant.name == "mlp" and (device == "cuda" or (device == "auto" and gpu.is_usable()))

    @property
    def is_cacheable(self) -> bool:
        return not self.entrant.recipe or self.entrant.recipe.is_cacheable

    @property
    def key(self) -> str:
        fold = self.fold
        return digest(
            self.entrant.identity, self.entrant.signed, self.rows_digest, fold.train, fold.test, self._newest
        )

    @property
    def _newest(self) -> int:
        """How many stocks the newest date has, if this fold scores it."""
        return int((self.panel.decided[self.fold.test] == self.panel.decided[-1]).sum())

    def run(self) -> Scores:
        model, x = self.entrant.build(self.panel.features), self.panel.x[self.fold.test]
        # A network's sums depend on its threads, and a worker process has one core.
        has_one = multiprocessing.parent_process() or self.cost
        with threadpool_limits(1 if has_one else self.threads):
            values = model.fit(self.panel.take(self.fold.train)).predict(x)
            return Scores(values, _contributions(model, x[len(x) - self._newest :]))


def walk(
    panel: Panel, folds: Sequence[Fold], entrants: Collection[Entrant], fan_out: FanOut, threads: int = 1
) -> dict[str, Scores]:
    digests = _digests(panel, folds)
    scores = {}
    for entrant in sorted(entrants, key=lambda each: (each.name == "mlp", bool(each.recipe))):
        if entrant.name != "ensemble":
            jobs = {
                fold.fold_id: partial(Fit, entrant, panel, fold, digests[fold.fold_id], threads)
                for fold in folds
            }
            results: Mapping[int, Scores] = fan_out.results(jobs)
            values = np.full(len(panel), np.nan)
            for fold in folds:
                values[fold.test] = results[fold.fold_id].values
            scores[entrant.name] = Scores(values, results[folds[-1].fold_id].contributions)
    if any(entrant.name == "ensemble" for entrant in entrants):
        members = zip(*(scores[name] for name in ENSEMBLE_MEMBERS), strict=True)
        scores["ensemble"] = Scores(*(np.mean(parts, axis=0) for parts in members))
    return scores


def _digests(panel: Panel, folds: Sequence[Fold]) -> dict[int, str]:
    """Of all that each fold sees, from one pass over the features. Later dates leave it as it is."""
    by_date = {stop: digest(panel.x[start:stop]) for start, stop in spans(panel.decided)}
    return {
        fold.fold_id: digest(
            panel.features,
            [text for stop, text in by_date.items() if stop <= fold.test[-1] + 1],
            panel.y[fold.train],
            panel.decided[fold.train].view(np.int64),
            panel.known[fold.train].view(np.int64),
        )
        for fold in folds
    }


def _contributions(model: Ranker, x: Ranks) -> FloatArray:
    """How much higher each score is than with one feature at the middle, which works for any model."""
    stocks, features = x.shape
    if not stocks:
        return np.empty(x.shape)
    altered = np.repeat(x[None], features + 1, axis=0)
    altered[np.arange(features), :, np.arange(features)] = 0
    scores = model.predict(altered.reshape(-1, features)).reshape(features + 1, stocks)
    return (scores[-1] - scores[:-1]).T
