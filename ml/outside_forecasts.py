"""Forecasts made elsewhere: their units, their timing, and folds on which the baselines forecast the same days."""

import numpy as np
import pandas as pd

from foldhouse.errors import InputError
from foldhouse.ml.folds import Fold
from foldhouse.ml.panel import Panel
from foldhouse.ml.sample import FloatArray, known_rows
from foldhouse.ml.scheduling import Layout
from foldhouse.ml.series import Series
from foldhouse.settings.score import Units

FOLD_ROWS = 252
RETURN_COLUMNS = ["y_pred", "y_lower", "y_upper"]


def lay_out(ticker: str, horizon: int, days: pd.DataFrame, forecast_on: pd.Series) -> tuple[Series, Layout]:
    """Cut the days that were forecast into folds, each trained on every outcome known before it."""
    y, returns, volatility = (days[name].to_numpy(float) for name in ("y", "log_return", "volatility"))
    panel = Panel((), np.empty((len(days), 0)), y, returns, volatility, horizon=horizon)
    forecast = np.flatnonzero(days.feature_date.isin(forecast_on))
    folds = []
    for fold_id, test in enumerate(np.split(forecast, range(FOLD_ROWS, len(forecast), FOLD_ROWS))):
        known = known_rows(panel.rows, test[0], horizon)
        folds.append(
            Fold(fold_id, panel.rows[:known], test, int(np.searchsorted(panel.rows, test[0])) - known)
        )
    return Series(ticker, days, panel, ()), Layout(panel, folds)


def as_log_returns(rows: pd.DataFrame, units: Units | None, panel: Panel, file: str) -> pd.DataFrame:
    """One model's forecasts of one ticker. With no `units`, they must already look like log returns."""
    values = rows[RETURN_COLUMNS]

    def refusal(row: pd.Series, problem: str) -> InputError:
        return InputError(f"{file}, line {row.line}: y_pred {row.y_pred:g} {problem}")

    largest = rows.loc[rows.y_pred.abs().idxmax()]
    if units is Units.price:
        # The forecasts may be of adjusted prices or of those that were quoted.
        gaps = {c: abs(rows.y_pred / rows[c] - 1).median() for c in ("close_t", "delivered_close")}
        base = rows[min(gaps, key=gaps.__getitem__)]
        if min(gaps.values()) > max(0.25, 5 * rows.y.abs().median()):
            worst = rows.loc[abs(rows.y_pred / base - 1).idxmax()]
            raise refusal(
                worst, f"is far from the last close, {worst.close_t:g}. Check its splits, or give returns."
            )
        values = values.div(base, axis=0) - 1
    elif units is Units.percent:
        values = values / 100
    elif units is None and _size(rows.y_pred) > 2 * max(_size(rows.y), _size(panel.y[panel.rows])):
        is_price = (rows.y_pred / rows.close_t).between(0.1, 50).mean() > 0.9
        raise refusal(
            largest,
            f"looks like {'a price' if is_price else 'a percentage'}, as {largest.ticker}'s log returns are about "
            f"{_size(rows.y):.2g} in size. Pass --units price, percent, simple or log; or --horizon.",
        )
    if units not in (None, Units.log):
        if (ruined := (values <= -1).any(axis=1)).any():
            raise refusal(rows[ruined].iloc[0], "or its interval means a price of 0 or less. Check --units.")
        values = np.log1p(values)
    if values.y_pred.abs().max() > 100:
        raise refusal(largest, "is too large for a return. Check --units.")
    return rows.assign(**values)


def shift_warning(y_pred: FloatArray, feature_dates: pd.Series, series: Series) -> str | None:
    """Say so if forecasts follow the day before their period, or the day after it, more than the period itself."""
    panel = series.panel
    at = series.days.feature_date.searchsorted(feature_dates)
    returns = np.append(panel.returns, np.full(panel.horizon + 1, np.nan))
    own, before, after = (
        _correlation(y_pred, other) for other in (panel.y[at], returns[at], returns[at + panel.horizon + 1])
    )
    luck = 4 / np.sqrt(len(at))
    if after > max(own, luck):
        return (
            f"they track the day after target_date (correlation {after:.2f}). "
            "The dates may be the days on which they were made"
        )
    # Honest models lean on the latest return, so this side needs more than significance.
    if before > max(own, luck, 0.4):
        return (
            f"they track the return that was already known (correlation {before:.2f}). "
            "The dates may be a day late, or the model only repeats the last move"
        )
    return None


def _size(values: FloatArray | pd.Series) -> float:
    return float(np.hypot.reduce(np.asarray(values), initial=0) / np.sqrt(len(values)))


def _correlation(a: FloatArray, b: FloatArray) -> float:
    a, b = a[np.isfinite(b)], b[np.isfinite(b)]
    return float(np.corrcoef(a, b)[0, 1]) if len(a) > 2 and np.ptp(a) and np.ptp(b) else 0.0
