"""A race counts only if every side did the same job."""

import numpy as np
import pandas as pd

from foldhouse.features import BUILT_IN

KEY = ["ticker", "feature_date"]
FEATURE_GAP, RMSE_GAP = 1e-3, 0.02


def feature_gap(ours: pd.DataFrame, theirs: pd.DataFrame) -> float:
    """For the feature that differs most, the gap that 95% of rows stay within, in its standard deviations.

    Not the largest gap: each library starts an EMA in its own way, which shows for the first hundred rows.
    """
    ours, theirs = _keyed(ours[ours["ticker"].isin(theirs["ticker"])]), _keyed(theirs)
    if list(theirs) != list(BUILT_IN) or ours.empty:
        raise ValueError("The peer has other tickers or features, or has them in another order.")
    ours = ours[list(BUILT_IN)].astype(float)
    # A row or value that only one side has counts as far off.
    gaps = ((theirs.reindex(ours.index) - ours).abs() / ours.std()).fillna(1).quantile(0.95)
    if gaps.max() > FEATURE_GAP:
        raise ValueError(f"The peer's {gaps.idxmax()} is {gaps.max():.2g} sd from Foldhouse's.")
    return float(gaps.max())


def rmse_gap(ours: pd.DataFrame, theirs: pd.DataFrame) -> float:
    """The largest relative gap in a ticker's out-of-sample RMSE. Trees part ways at a last digit, so it is not 0."""
    ours, theirs = _keyed(ours), _keyed(theirs)
    if not ours.index.equals(theirs.index) or not np.allclose(ours["y_true"], theirs["y_true"], atol=1e-6):
        raise ValueError("The peer forecast other days or other outcomes than Foldhouse.")
    gaps = (theirs.groupby("ticker").apply(rmse) / ours.groupby("ticker").apply(rmse) - 1).abs()
    if not (gaps <= RMSE_GAP).all():
        raise ValueError(f"The peer's RMSE on {gaps.idxmax()} is {gaps.max():.1%} from Foldhouse's.")
    return float(gaps.max())


def rmse(days: pd.DataFrame) -> float:
    return float(np.sqrt(np.mean((days["y_true"] - days["y_pred"]).to_numpy() ** 2)))


def _keyed(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype({"ticker": str, "feature_date": "datetime64[s]"}).set_index(KEY).sort_index()
