"""The one learner of every side. Foldhouse takes it as a user's model: learner.py:boosted."""

import os
import time
from pathlib import Path
from typing import Any, Self

from xgboost import XGBRegressor

FIT_LOG = "FIT_LOG"  # the environment variable that names a file, which gets each fit's rows and seconds


class TimedRegressor(XGBRegressor):
    def fit(self, x: Any, y: Any) -> Self:
        start = time.perf_counter()
        super().fit(x, y)
        with Path(os.environ[FIT_LOG]).open("a") as log:
            print(len(y), time.perf_counter() - start, file=log)
        return self


def boosted(threads: int = 1) -> TimedRegressor:
    """The boosted half of Foldhouse's `trees`."""
    return TimedRegressor(
        n_estimators=500,
        max_depth=6,
        learning_rate=0.05,
        subsample=0.8,
        colsample_bytree=0.8,
        reg_alpha=0.1,
        max_bin=64,
        random_state=0,
        n_jobs=threads,
    )
