"""Models pooled over all stocks. Each learns the target's rank from the features' ranks."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Protocol, Self

import numpy as np

from foldhouse.ml.core.sample import FloatArray, Sample
from foldhouse.ml.daily.registry import Recipe
from foldhouse.ml.ranking.panel import Panel
from foldhouse.ml.ranking.ranks import SCALE, Ranks, as_fractions

CHUNK = 16_384  # rows that are turned into floats at a time


@dataclass(frozen=True)
class Options:
    seed: int
    preset: str  # or `probe`, for the gate's small trial
    device: str = "cpu"


class Ranker(Protocol):
    def fit(self, train: Panel) -> Self: ...

    def predict(self, x: Ranks) -> FloatArray: ...


class Linear:
    weights: FloatArray

    def predict(self, x: Ranks) -> FloatArray:
        # A matrix product rounds a row by its place in the block, which would part stocks that are tied.
        parts = [(x[at : at + CHUNK] * self.weights).sum(axis=1) for at in range(0, len(x), CHUNK)]
        return np.concatenate(parts) / SCALE


class Composite(Linear):
    """The mean of the signed ranks. A feature with no paper behind it takes the sign that it had in training."""

    def __init__(self, is_signed: Mapping[str, bool]) -> None:
        self.is_signed = np.array(list(is_signed.values()))
        self.weights = np.ones(len(is_signed)) / len(is_signed)

    def fit(self, train: Panel) -> Self:
        if not self.is_signed.all():
            self.weights = np.where(self.is_signed, 1, np.sign(covariances(train))) / len(self.is_signed)
        return self


class Ridge(Linear):
    PENALTIES = (1e-3, 1e-2, 1e-1, 1, 10, 100)  # as multiples of a rank's variance

    def fit(self, train: Panel) -> Self:
        earlier, later = train.earlier_and_later()
        (gram, moments), (later_gram, later_moments) = _moments(earlier), _moments(later)

        def loss(penalty: float) -> float:
            weights = _solve(gram, moments, penalty * len(earlier))
            return float(weights @ later_gram @ weights - 2 * weights @ later_moments)

        penalty = min(self.PENALTIES, key=loss) * (len(earlier) + len(later))
        self.weights = _solve(gram + later_gram, moments + later_moments, penalty)
        return self


def covariances(panel: Panel) -> FloatArray:
    """Of each feature with the target, over the rows that have one. Both have a mean of 0."""
    y = np.nan_to_num(panel.y)
    sums = [y[at : at + CHUNK] @ as_fractions(panel.x[at : at + CHUNK]) for at in range(0, len(y), CHUNK)]
    return np.sum(sums, axis=0, dtype=np.float64) / max(np.isfinite(panel.y).sum(), 1)


def rank_correlations(panel: Panel) -> dict[str, float]:
    """A missing value counts as the middle, so a feature is weighed by how many stocks it tells of."""
    return dict(zip(panel.features, (12 * covariances(panel)).tolist(), strict=True))


def _moments(panel: Panel) -> tuple[FloatArray, FloatArray]:
    gram = np.zeros((len(panel.features),) * 2)
    for at in range(0, len(panel), CHUNK):
        x = panel.x[at : at + CHUNK] / SCALE
        gram += x.T @ x
    return gram, covariances(panel) * len(panel)


def _solve(gram: FloatArray, moments: FloatArray, penalty: float) -> FloatArray:
    return np.asarray(np.linalg.solve(gram + penalty / 12 * np.eye(len(gram)), moments), np.float64)


class UsersEstimator:
    """A classifier learns who beats their peers, and ranks by its probability."""

    def __init__(self, recipe: Recipe) -> None:
        self.model = recipe.build()

    def fit(self, train: Panel) -> Self:
        self.features = train.features
        self.model.fit(self._sample(train.x, train.y.astype(np.float64)))
        return self

    def predict(self, x: Ranks) -> FloatArray:
        return getattr(self.model, "probability", self.model.predict)(self._sample(x, np.empty(0)))

    def _sample(self, x: Ranks, y: FloatArray) -> Sample:
        unused = np.zeros(len(x))
        return Sample(x / SCALE, np.arange(len(x)), y, unused, unused, features=self.features)
