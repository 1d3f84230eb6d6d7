"""The trap of forecasting the price level, kept to be shown. Today's close is the last feature."""

from dataclasses import replace

import numpy as np

from foldhouse.ml.core.sample import FloatArray, Sample
from foldhouse.ml.daily.models.retargeted import Retargeted


class PriceTarget(Retargeted):
    """Trains a model on the next price, and restates its forecast as a return so that every view applies."""

    def retargeted(self, train: Sample) -> Sample:
        return replace(train, y=train.x[:, -1] * np.exp(train.y))

    def predict(self, test: Sample) -> FloatArray:
        return np.log(np.maximum(self.model.predict(test) / test.x[:, -1], 0.01))
