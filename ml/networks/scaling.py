"""Standardising by the training rows."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from foldhouse.ml.sample import FloatArray


@dataclass(frozen=True)
class Scaler:
    mean: FloatArray
    sd: FloatArray

    @classmethod
    def of(cls, rows: FloatArray) -> Self:
        mean, sd = rows.mean(axis=0, dtype=np.float64), rows.std(axis=0, dtype=np.float64)
        # The sd of a constant column is rounding error, not 0.
        return cls(mean, np.where(sd > 1e-12 * np.abs(mean), sd, 1.0))

    def apply(self, values: FloatArray) -> FloatArray:
        return (values - self.mean) / self.sd

    def undo(self, values: FloatArray) -> FloatArray:
        return values * self.sd + self.mean
