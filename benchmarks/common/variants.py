"""Moving-average rules, as a search would try them."""

from itertools import islice, product

import numpy as np
import pandas as pd


def moving_average_rules(close: pd.Series, count: int = 1000) -> pd.DataFrame:
    """1 where a fast average is above a slow one at that day's close, else 0. Empty until the slow one exists."""
    pairs = list(islice(product(range(1, 41), range(50, 250, max(1, 8000 // max(count, 1000)))), count))
    means = {days: close.rolling(days).mean().to_numpy() for pair in pairs for days in pair}
    rules = {
        f"ma_{fast}_{slow}": np.where(np.isnan(means[slow]), np.nan, means[fast] > means[slow])
        for fast, slow in pairs
    }
    return pd.DataFrame(rules, close.index)
