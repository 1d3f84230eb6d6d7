"""From a series of returns to one of variances, and from its forecasts to the rows that get stored."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.daily.panel import Panel
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.scheduling import Layout
from foldhouse.ml.daily.series import Series
from foldhouse.ml.volatility.models import HAR_DAYS


def of_variance(series: Series) -> Series:
    """Its days must have the column `variance` of targets.volatility."""
    night = series.feature("log_return") - series.feature("open_to_close")
    panel = variance_panel(series.panel, series.days["variance"], series.feature("bar_range"), night)
    return replace(series, panel=panel)


def variance_panel(panel: Panel, variance: Any, bar_range: Any, night: Any) -> Panel:
    """The target becomes `variance`, and HAR's inputs become the last features.

    A day's variance is measured by its range (Parkinson, 1980) and the night before, or else by its squared return.
    """
    by_range = np.nan_to_num(night) ** 2 + np.asarray(bar_range) ** 2 / (4 * np.log(2))
    days = pd.Series(np.where(by_range > 0, by_range, panel.returns**2))
    recent = [np.sqrt(days.rolling(length, min_periods=1).mean()) for length in HAR_DAYS]
    return replace(
        panel,
        features=(*panel.features, *(f"realised_volatility_{length}" for length in HAR_DAYS)),
        x=np.column_stack([panel.x, *recent]),
        y=np.asarray(variance, float),
    )


def add_forecasts(
    tables: ResultTables, series: Series, layout: Layout, key: dict[str, Any], forecast: FloatArray
) -> None:
    """One model's rows of results.volatility_forecasts. `key` has its name, seed and fold offset."""
    fold_ids, realised = np.full(len(forecast), -1), layout.panel.y
    for fold in layout.folds:
        fold_ids[layout.rows_to_forecast(fold)] = fold.fold_id
    columns = {
        name: series.days[name].to_numpy("datetime64[D]") for name in ("feature_date", "target_date")
    } | {
        "fold_id": fold_ids,
        "scored": (fold_ids >= tables.first_scored_fold) & np.isfinite(realised),
        "realised": realised,
        "forecast": forecast,
    }
    key = {"ticker": series.ticker, "horizon": layout.panel.horizon} | key
    tables.add_days("volatility_forecasts", key, columns, np.flatnonzero(fold_ids >= 0))
