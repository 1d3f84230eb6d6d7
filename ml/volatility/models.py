"""The standard models of volatility. Each forecasts the mean daily variance over the horizon."""

import warnings
from dataclasses import replace
from typing import Self

import numpy as np
import pandas as pd
from scipy.optimize import nnls
from scipy.signal import lfilter

from foldhouse.ml.core.sample import FloatArray, Sample
from foldhouse.ml.daily.models.retargeted import Retargeted

LEAST_VARIANCE = 1e-8  # a basis point a day; QLIKE has no value at 0
HAR_DAYS = (1, 5, 22)  # the panel's last features are the volatilities over these


class HistoricalMean:
    def fit(self, train: Sample) -> Self:
        return self

    def predict(self, test: Sample) -> FloatArray:
        return np.maximum(test.benchmark[test.rows], LEAST_VARIANCE)


class Ewma:
    """RiskMetrics (1996): each day's weight is 0.94 times the next one's."""

    def fit(self, train: Sample) -> Self:
        return self

    def predict(self, test: Sample) -> FloatArray:
        smoothed = pd.Series(test.returns**2).ewm(alpha=0.06).mean().to_numpy()
        return np.maximum(smoothed[test.rows], LEAST_VARIANCE)


class Garch:
    """GARCH(1, 1) of Bollerslev (1986) with a mean of 0, by Gaussian quasi-likelihood."""

    def fit(self, train: Sample) -> Self:
        from arch import arch_model

        self.last_day = int(train.rows[-1])
        returns = train.returns[train.rows[0] : self.last_day + 1]
        if (size := np.sqrt(np.mean(returns**2))) ** 2 < LEAST_VARIANCE:
            self.omega, self.alpha, self.beta, self.last_variance = 0.0, 0.06, 0.94, 0.0
            return self
        # arch resets the warning filters as it fits.
        with warnings.catch_warnings():
            fitted = arch_model(returns / size, mean="zero", rescale=False).fit(
                disp="off", show_warning=False
            )
        omega, self.alpha, self.beta = fitted.params
        self.omega, self.last_variance = omega * size**2, (fitted.conditional_volatility[-1] * size) ** 2
        return self

    def predict(self, test: Sample) -> FloatArray:
        news = self.omega + self.alpha * test.returns[self.last_day :] ** 2
        next_day = lfilter([1], [1, -self.beta], news, zi=[self.beta * self.last_variance])[0]
        # A day further ahead is omega plus (alpha + beta) times the day before it.
        carried = (self.alpha + self.beta) ** np.arange(test.horizon)
        mean = carried.mean() * next_day + self.omega * (carried.cumsum() - carried).mean()
        return np.maximum(mean[test.rows - self.last_day], LEAST_VARIANCE)


class Har:
    """Corsi's (2009) regression on the variances of the last day, week and month.

    Least squares would fit a few crashes and can forecast below 0, so this minimises QLIKE with no negative weight.
    """

    def fit(self, train: Sample) -> Self:
        design, fitted = self._design(train), np.full(len(train), max(train.y.mean(), LEAST_VARIANCE))
        for _ in range(100):
            self.weights = nnls(design / fitted[:, None], train.y / fitted)[0]
            # Half steps keep the reweighting from swinging.
            fitted, before = (fitted + self.predict(train)) / 2, fitted
            if np.allclose(fitted, before, rtol=1e-6, atol=0):
                break
        return self

    def predict(self, test: Sample) -> FloatArray:
        return np.maximum(self._design(test) @ self.weights, LEAST_VARIANCE)

    def _design(self, sample: Sample) -> FloatArray:
        return np.column_stack([np.ones(len(sample)), sample.history[sample.rows, -len(HAR_DAYS) :] ** 2])


class OverHar(Retargeted):
    """Has any regressor learn by what share HAR is wrong. Squared errors of that ratio are close to QLIKE."""

    def retargeted(self, train: Sample) -> Sample:
        self.har = Har().fit(train)
        ratio = train.y / self.har.predict(train)
        # A few jumps would be all that it learnt. Rescaling keeps their part in the level.
        capped = np.minimum(ratio, np.quantile(ratio, 0.99))
        return replace(train, y=capped * ratio.mean() / (capped.mean() or 1) - 1)

    def predict(self, test: Sample) -> FloatArray:
        return self.har.predict(test) * np.clip(1 + self.model.predict(test), 1 / 3, 3)
