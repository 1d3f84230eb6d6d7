"""Boosted trees and a random forest, both grown by XGBoost on one binned copy of the rows."""

from typing import TYPE_CHECKING, Any, Self

import numpy as np

from foldhouse.ml.core.boosting import xgboost
from foldhouse.ml.core.sample import FloatArray, Sample
from foldhouse.ml.daily.models.direction import DirectionModel

if TYPE_CHECKING:
    from optuna import Trial

# A few thousand noisy rows cannot place a split more finely, and the time grows with the bins.
BINS = 64
SHARE_OF_TREES = {"quick": 0.2, "probe": 0.02}


class Trees:
    """The mean of 500 boosted trees and a forest of 300."""

    def __init__(
        self,
        seed: int,
        preset: str = "standard",
        depth: int = 6,
        rate: float = 0.05,
        l1: float = 0.1,
        leaf: int = 3,
    ) -> None:
        self.seed, self.share = seed, SHARE_OF_TREES.get(preset, 1)
        self.depth, self.rate, self.l1, self.leaf = depth, rate, l1, leaf

    @staticmethod
    def suggest(trial: Trial) -> dict[str, Any]:
        return {
            "depth": trial.suggest_int("depth", 2, 8),
            "rate": trial.suggest_float("rate", 0.005, 0.1, log=True),
            "l1": trial.suggest_float("l1", 0.01, 10, log=True),
            "leaf": trial.suggest_int("leaf", 1, 100, log=True),
        }

    def fit(self, train: Sample) -> Self:
        rows = xgboost.QuantileDMatrix(train.x, train.y, max_bin=BINS, nthread=1)
        width = train.history.shape[1]
        shared = {"max_bin": BINS, "seed": self.seed, "nthread": 1}
        boosting = {
            "max_depth": self.depth,
            "eta": self.rate,
            "subsample": 0.8,
            "colsample_bytree": 0.8,
            "alpha": self.l1,
            "lambda": 1,
        }
        forest = {
            "num_parallel_tree": round(300 * self.share),
            "max_depth": 12,
            "min_child_weight": self.leaf,
            "subsample": 0.632,  # the share of distinct rows in a bootstrap sample
            "colsample_bynode": min(1, (int(np.sqrt(width)) + 0.5) / width),
            "eta": 1,
            "lambda": 0,
        }
        self.members = [
            xgboost.train(shared | boosting, rows, round(500 * self.share)),
            xgboost.train(shared | forest, rows, 1),
        ]
        self.importances = np.mean([_gain_shares(member, width) for member in self.members], axis=0)
        return self

    def predict(self, test: Sample) -> FloatArray:
        boosted, forest = (member.inplace_predict(test.x).astype(np.float64) for member in self.members)
        return (boosted + forest) / 2


class BoostedDirection(DirectionModel):
    def __init__(self, seed: int) -> None:
        self.seed = seed

    def learn(self, train: Sample) -> None:
        settings = {
            "objective": "binary:logistic",
            "max_depth": 3,
            "eta": 0.05,
            "seed": self.seed,
            "nthread": 1,
        }
        self.booster = xgboost.train(settings, xgboost.DMatrix(train.x, train.y > 0, nthread=1), 100)
        self.weights = _gain_shares(self.booster, train.history.shape[1])

    def chance_of_up(self, test: Sample) -> FloatArray:
        return self.booster.inplace_predict(test.x).astype(np.float64)


def _gain_shares(booster: xgboost.Booster, width: int) -> FloatArray:
    scores = booster.get_score(importance_type="total_gain")
    gains = np.array([scores.get(f"f{column}", 0.0) for column in range(width)])
    return gains / (gains.sum() or 1)
