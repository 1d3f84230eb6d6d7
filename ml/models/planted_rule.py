"""The forecaster that knows a simulated market's signal, written as a user's model would be."""

from typing import Self

import numpy as np

from foldhouse.features import BUILT_IN
from foldhouse.ml.sample import FloatArray


class PlantedRule:
    """It learns only the signal's size, so its hit rate is the one that was planted."""

    def fit(self, x: FloatArray, y: FloatArray) -> Self:
        self.size = abs(float(np.mean(_signal(x) * y)))
        return self

    def predict(self, x: FloatArray) -> FloatArray:
        return self.size * _signal(x)


def _signal(x: FloatArray) -> FloatArray:
    return np.where(x[:, BUILT_IN.index("close_in_range")] > 0.5, 1.0, -1.0)
