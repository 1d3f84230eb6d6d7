"""A portfolio's alpha and betas, by least squares."""

from typing import NamedTuple

import numpy as np

from foldhouse.ml.core.sample import FloatArray


class Regression(NamedTuple):
    betas: FloatArray
    beta_errors: FloatArray
    r2: float
    alpha_terms: FloatArray  # one a period: their mean is the alpha, and its standard error that of the alpha


def regress(returns: FloatArray, factors: FloatArray) -> Regression | None:
    """With the HC1 errors of MacKinnon and White (1985). None if the periods are too few, or nothing varies."""
    design = np.column_stack([np.ones(len(returns)), factors])
    n, k = design.shape
    if n < 2 * k or np.ptp(returns) == 0 or np.linalg.matrix_rank(design) < k:
        return None
    weights = np.linalg.pinv(design)
    coefficients = weights @ returns
    residuals = returns - design @ coefficients
    influence = weights * residuals * np.sqrt(n / (n - k))
    return Regression(
        coefficients[1:],
        np.linalg.norm(influence[1:], axis=1),
        1 - residuals.var() / returns.var(),
        coefficients[0] + np.sqrt(n * (n - 1)) * influence[0],
    )
