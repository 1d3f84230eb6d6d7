"""A file's forecasts as a matrix, since a search has thousands of models for each day."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

VALUES = ["y_pred", "p_up", "y_lower", "y_upper"]


@dataclass(frozen=True)
class Given:
    # One row for each ticker, horizon and date, with `line`, and `cutoff` where the file says when it was made.
    keys: pd.DataFrame
    models: list[str]
    values: dict[str, NDArray[np.float64]]  # keys x models, for y_pred and those other VALUES that it has
    lines: NDArray[np.int64]  # keys x models; 0 where the file has no such row

    @property
    def y_pred(self) -> NDArray[np.float64]:
        return self.values["y_pred"]

    def rows(self, chosen: Any) -> Self:
        """`chosen` is a mask or a list of positions."""
        chosen = np.asarray(chosen)
        values = {name: matrix[chosen] for name, matrix in self.values.items()}
        keys = self.keys.iloc[chosen].reset_index(drop=True)
        return replace(self, keys=keys, values=values, lines=self.lines[chosen])

    def without_empty_models(self) -> Self:
        if (is_kept := np.atleast_1d(~np.isnan(self.y_pred).all(axis=0))).all():
            return self
        values = {name: matrix[:, is_kept] for name, matrix in self.values.items()}
        models = [*compress(self.models, is_kept)]
        return replace(self, models=models, values=values, lines=self.lines[:, is_kept])

    def of_model(self, model: str) -> pd.DataFrame:
        """The rows that it forecasts, with the columns of `keys`, `model` and VALUES."""
        at = self.models.index(model)
        columns = {name: self.values[name][:, at] if name in self.values else np.nan for name in VALUES}
        rows = self.keys.assign(model=model, line=self.lines[:, at], **columns)
        return rows[rows.y_pred.notna()]

    def forecasting(self, models: Sequence[str]) -> list[pd.DataFrame]:
        """`of_model` for each of them that forecasts anything here."""
        return [rows for rows in map(self.of_model, models) if len(rows)]
