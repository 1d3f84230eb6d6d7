"""How far each cohort's features lie from those of a calm stretch of years. No model sees this."""

import warnings

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA

from foldhouse.ml.revenue.cohorts import Cohorts

QUANTILES = (0.1, 0.25, 0.5, 0.75, 0.9)
CALM_YEARS = range(2015, 2020)


def drift(cohorts: Cohorts) -> pd.DataFrame:
    """Each cohort on the first two principal components of its features' standardised quantiles.

    The centre is that of 2015 to 2019, or of the first five cohorts if the data has none of those.
    """
    years = np.unique(cohorts.cohort)
    with warnings.catch_warnings():
        # A lagged feature has no values in the first cohorts.
        warnings.filterwarnings("ignore", "All-NaN slice")
        shapes = np.array(
            [np.nanquantile(cohorts.x[cohorts.cohort == y], QUANTILES, axis=0).ravel() for y in years]
        )
    shapes = shapes[:, ~np.isnan(shapes).all(axis=0)]
    shapes = np.where(np.isnan(shapes), np.nanmedian(shapes, axis=0), shapes)
    shapes = shapes[:, np.ptp(shapes, axis=0) > 0]
    points = np.zeros((len(years), 2))
    if components := min(2, *shapes.shape):
        points[:, :components] = PCA(components, svd_solver="full").fit_transform(shapes / shapes.std(axis=0))
    in_centre = np.isin(years, CALM_YEARS) if np.isin(years, CALM_YEARS).any() else years < years[0] + 5
    distance = np.linalg.norm(points - points[in_centre].mean(axis=0), axis=1)
    return pd.DataFrame(
        {
            "cohort": years,
            "pc1": points[:, 0],
            "pc2": points[:, 1],
            "in_centre": in_centre,
            "distance": distance,
        }
    )
