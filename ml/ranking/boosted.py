"""Boosted trees on the features' ranks, stopped early."""

from typing import Self

import numpy as np

from foldhouse.ml.core.boosting import xgboost
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.ranking.models import Options
from foldhouse.ml.ranking.panel import Panel
from foldhouse.ml.ranking.ranks import Ranks

BINS = 16
SETTINGS = {"max_depth": 6, "eta": 0.1, "colsample_bytree": 0.25, "max_bin": BINS, "base_score": 0}
MOST_ROUNDS = {"quick": 40, "probe": 10}
# The loss of so noisy a target often stalls early by chance, and a few trees would leave most stocks tied.
FEWEST_ROUNDS, PATIENCE = 30, 20
ROWS_FOR_BINS, ROWS_FOR_STOPPING = 5_000, 80_000


class Boosted:
    """The later part of the window settles the number of trees, which are then grown on all of it."""

    def __init__(self, options: Options) -> None:
        self.options = options

    def fit(self, train: Panel) -> Self:
        # Ranks are spread evenly, so a few rows place the bins as well as all would.
        bins = xgboost.QuantileDMatrix(train.x[:: len(train) // ROWS_FOR_BINS + 1], max_bin=BINS)
        few = train.take(np.random.default_rng(self.options.seed).permutation(len(train))[:ROWS_FOR_STOPPING])
        earlier, later = few.earlier_and_later()
        rows = _binned(earlier, bins)
        trial = xgboost.train(
            self._settings(len(earlier)),
            rows,
            MOST_ROUNDS.get(self.options.preset, 500),
            evals=[(_binned(later, rows), "later")],
            early_stopping_rounds=PATIENCE,
            verbose_eval=False,
        )
        # More rows bear more trees before they overfit.
        rounds = round(max(trial.best_iteration + 1, FEWEST_ROUNDS) * (len(train) / len(earlier)) ** (1 / 3))
        self.booster = xgboost.train(self._settings(len(train)), _binned(train, bins), rounds)
        return self

    def predict(self, x: Ranks) -> FloatArray:
        return np.asarray(self.booster.inplace_predict(x), np.float64)

    def _settings(self, rows: int) -> dict[str, float]:
        leaf = max(rows / 500, min(200, rows / 8))
        return SETTINGS | {"seed": self.options.seed, "min_child_weight": leaf}


def _binned(panel: Panel, bins: xgboost.DMatrix) -> xgboost.DMatrix:
    return xgboost.QuantileDMatrix(panel.x, panel.y, max_bin=BINS, ref=bins)
