"""Boosted trees on the features' ranks, stopped early."""

from typing import Self

import numpy as np

from foldhouse.ml.core.boosting import xgboost
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.ranking.models import Options
from foldhouse.ml.ranking.panel import Panel
from foldhouse.ml.ranking.ranks import Ranks

BINS = 16
MOST_ROUNDS = {"quick": 60, "probe": 10}
# Where nothing can be learnt, the best round is the first, and one tree would leave most stocks tied.
FEWEST_ROUNDS, PATIENCE = 20, 30
ROWS_FOR_BINS = 5_000
SETTINGS = {"max_depth": 6, "eta": 0.05, "colsample_bytree": 0.3, "subsample": 0.7, "max_bin": BINS}
LEAF_SHARE = 0.002  # of the rows, at least


class Boosted:
    def __init__(self, options: Options) -> None:
        self.options = options

    def fit(self, train: Panel) -> Self:
        earlier, later = train.earlier_and_later()
        # Ranks are spread evenly, so a few rows place the bins as well as all would.
        bins = xgboost.QuantileDMatrix(earlier.x[:: len(earlier) // ROWS_FOR_BINS + 1], max_bin=BINS)
        rows = xgboost.QuantileDMatrix(earlier.x, earlier.y, max_bin=BINS, ref=bins)
        held_out = xgboost.QuantileDMatrix(later.x, later.y, max_bin=BINS, ref=rows)
        own = {
            "seed": self.options.seed,
            "min_child_weight": max(5, LEAF_SHARE * len(earlier)),
            "base_score": 0,
        }
        booster = xgboost.train(
            SETTINGS | own,
            rows,
            MOST_ROUNDS.get(self.options.preset, 600),
            evals=[(held_out, "later")],
            early_stopping_rounds=PATIENCE,
            verbose_eval=False,
        )
        self.booster = booster[
            : min(max(booster.best_iteration + 1, FEWEST_ROUNDS), booster.num_boosted_rounds())
        ]
        return self

    def predict(self, x: Ranks) -> FloatArray:
        return np.asarray(self.booster.inplace_predict(x), np.float64)
