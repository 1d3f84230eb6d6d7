"""Penalised linear models on standardised features."""

from typing import Self

import numpy as np
from sklearn import linear_model
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeCV
from sklearn.preprocessing import StandardScaler

from foldhouse.ml.folds import inner_splits
from foldhouse.ml.models.direction import DirectionModel
from foldhouse.ml.sample import FloatArray, IntArray, Sample

PENALTIES = np.logspace(-3, 6, 10)
INVERSE_PENALTIES = np.logspace(-4, 4, 9)


class Ridge:
    def fit(self, train: Sample) -> Self:
        self.scaler = StandardScaler().fit(train.x)
        # Leave-one-out would let overlapping targets vouch for each other.
        splits = _positions(train) if train.horizon > 1 else []
        x = self.scaler.transform(train.x)
        penalties = [_best_penalty(x, train.y, splits)] if splits else PENALTIES
        self.regression = RidgeCV(penalties).fit(x, train.y)
        self.importances = np.abs(self.regression.coef_)
        self.weights = self.regression.coef_ / self.scaler.scale_
        return self

    def predict(self, test: Sample) -> FloatArray:
        return self.regression.predict(self.scaler.transform(test.x))


class Logistic(DirectionModel):
    def learn(self, train: Sample) -> None:
        self.scaler = StandardScaler().fit(train.x)
        up = train.y > 0
        splits = [split for split in _positions(train) if all(0 < up[part].mean() < 1 for part in split)]
        self.regression = (
            LogisticRegressionCV(
                Cs=INVERSE_PENALTIES,
                cv=splits,
                l1_ratios=(0,),
                scoring="neg_log_loss",
                solver="newton-cholesky",
                use_legacy_attributes=False,
            )
            if splits
            else LogisticRegression(C=INVERSE_PENALTIES[0])
        )
        self.regression.fit(self.scaler.transform(train.x), up)
        self.importances = np.abs(self.regression.coef_[0])

    def chance_of_up(self, test: Sample) -> FloatArray:
        return self.regression.predict_proba(self.scaler.transform(test.x))[:, 1]


def _best_penalty(x: FloatArray, y: FloatArray, splits: list[tuple[IntArray, IntArray]]) -> float:
    """A grid search in one fit for each split: every penalty gets its own copy of the target."""
    copies = np.tile(y[:, None], len(PENALTIES))
    errors = np.zeros(len(PENALTIES))
    for earlier, later in splits:
        fit = linear_model.Ridge(PENALTIES).fit(x[earlier], copies[earlier])
        errors += np.mean((fit.predict(x[later]) - copies[later]) ** 2, axis=0)
    return float(PENALTIES[errors.argmin()])


def _positions(train: Sample) -> list[tuple[IntArray, IntArray]]:
    return [
        (np.searchsorted(train.rows, earlier.rows), np.searchsorted(train.rows, later.rows))
        for earlier, later in inner_splits(train, 5)
    ]
