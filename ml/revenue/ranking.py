"""Train one model on the cohorts before a decision date, and rank that date's firms."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.stats import rankdata
from threadpoolctl import threadpool_limits

from foldhouse.errors import InputError
from foldhouse.ml.core.folds import Fold
from foldhouse.ml.core.jobs import Job
from foldhouse.ml.core.sample import FloatArray, IntArray
from foldhouse.ml.revenue.classifiers import GROWTH_FEATURE, Preparation, Ranker
from foldhouse.ml.revenue.cohorts import Cohorts

REASONS = 3
EXPLAINED_AT_ONCE = 100  # a firm takes one altered row for each feature
# Early stopping holds a tenth of the rows back, and needs both outcomes among them.
FEWEST_OF_EACH = 10


@dataclass(frozen=True)
class CohortJob(Job):
    ranker: Ranker
    train_x: FloatArray
    train_y: FloatArray
    test_x: FloatArray
    explained: int = 0  # how many of the best-ranked firms get reasons

    @classmethod
    def of(cls, cohorts: Cohorts, fold: Fold, ranker: Ranker, explained: int = 0) -> CohortJob:
        x = cohorts.x[:, [cohorts.features.index(GROWTH_FEATURE)]] if ranker.kind == "growth" else cohorts.x
        y = cohorts.y[fold.train]
        if min(y.sum(), len(y) - y.sum()) < FEWEST_OF_EACH:
            raise InputError(
                f"Cohort {fold.fold_id} has only {len(y)} labels to learn from, {y.sum():.0f} of them above the "
                "peers' median. Load more firms, or raise the setting train_cohorts."
            )
        return cls(ranker, x[fold.train], y, x[fold.test], explained)

    @property
    def cost(self) -> float:
        return self.train_x.size * self.ranker.rounds * len(self.ranker.seeds) / 1e6

    def run(self) -> Ranked:
        return rank(self)


@dataclass(frozen=True)
class Reasons:
    """The features that moved some firms' scores most. Each array has an entry for each firm and feature."""

    rows: IntArray  # positions in the test cohort
    columns: IntArray
    effects: (
        FloatArray  # the firm's probability, less what it would be with this feature at its training median
    )


@dataclass(frozen=True)
class Ranked:
    score: FloatArray  # the members' mean percentile rank within the cohort; not a probability
    probability: FloatArray
    reasons: Reasons | None = None


def rank(job: CohortJob) -> Ranked:
    members = job.ranker.members()
    if job.ranker.kind == "growth":
        # It learns nothing, and clipping would tie the very firms that it puts first.
        return _ranked(_chances(members, job.test_x))
    preparation = Preparation(job.train_x)
    if not len(preparation.columns):
        raise InputError("No feature varies between the training firms. Load more years or more metrics.")
    train_x, test_x = preparation.apply(job.train_x), preparation.apply(job.test_x)
    with threadpool_limits(1):
        for member in members:
            member.fit(train_x, job.train_y)
        ranked = _ranked(_chances(members, test_x))
        if not job.explained:
            return ranked
        best = np.argsort(-ranked.score, kind="stable")[: job.explained]
        parts = np.split(test_x[best], range(EXPLAINED_AT_ONCE, len(best), EXPLAINED_AT_ONCE))
        without = [_chances_without_each(members, part, preparation.median) for part in parts]
    effects = ranked.probability[best, None] - np.concatenate(without)
    largest = np.argsort(-np.abs(effects), axis=1, kind="stable")[:, :REASONS]
    reasons = Reasons(
        best.repeat(largest.shape[1]),
        preparation.columns[largest].ravel(),
        np.take_along_axis(effects, largest, axis=1).ravel(),
    )
    return Ranked(ranked.score, ranked.probability, reasons)


def _chances(members: Sequence[Any], x: FloatArray) -> FloatArray:
    return np.array([member.predict_proba(x)[:, 1] for member in members], dtype=np.float64)


def _ranked(chances: FloatArray) -> Ranked:
    # Ranks are summed before they are divided, so that equal sums tie exactly.
    return Ranked(rankdata(chances, axis=1).sum(axis=0) / chances.size, chances.mean(axis=0))


def _chances_without_each(members: Sequence[Any], x: FloatArray, usual: FloatArray) -> FloatArray:
    firms, width = x.shape
    altered = np.where(np.eye(width, dtype=bool), usual, x[:, None, :])
    return _chances(members, altered.reshape(-1, width)).mean(axis=0).reshape(firms, width)
