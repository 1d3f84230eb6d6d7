"""Forecasts made elsewhere: their units, and folds on which the baselines forecast the same days."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from foldhouse.errors import InputError
from foldhouse.ml.core.folds import split_series
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.daily.panel import Panel
from foldhouse.ml.daily.scheduling import Layout
from foldhouse.ml.daily.series import Series
from foldhouse.settings.score import Kind, ScoreSettings, Units

FOLD_ROWS = 252
RETURN_COLUMNS = ["y_pred", "y_lower", "y_upper"]
BASES = ["close_t", "delivered_close", "traded_close"]
# A signal or a position has no size as a return, so it is stored as a very small one.
NOMINAL_RETURN = 1e-4
# A price this close to the last one is that price in single precision, and no call.
ROUNDING = 2e-7
# The power of a forecast, and what to divide that by, to get a day's variance.
VOLATILITIES = {
    Units.daily: (2, 1),
    Units.percent: (2, 1e4),
    Units.annual: (2, 252),
    Units.annual_percent: (2, 252e4),
    Units.variance: (1, 1),
}


def lay_out(ticker: str, horizon: int, days: pd.DataFrame, forecast_on: pd.Series) -> tuple[Series, Layout]:
    """Cut the days that were forecast into folds, each trained on every outcome known before it."""
    y, returns, volatility = (days[name].to_numpy(float) for name in ("y", "log_return", "volatility"))
    panel = Panel((), np.empty((len(days), 0)), y, returns, volatility, horizon=horizon)
    forecast = np.flatnonzero(days.feature_date.isin(forecast_on))
    folds = [
        replace(split_series(panel.rows, horizon, test[0], test[-1], fold_id=fold_id), test=test)
        for fold_id, test in enumerate(np.split(forecast, range(FOLD_ROWS, len(forecast), FOLD_ROWS)))
    ]
    return Series(ticker, days, panel, ()), Layout(panel, folds)


def as_log_returns(rows: pd.DataFrame, units: Units | None, panel: Panel, file: str) -> pd.DataFrame:
    """One model's forecasts of one ticker. With no `units`, they must already look like log returns."""
    values = rows[RETURN_COLUMNS]
    largest = rows.loc[rows.y_pred.abs().idxmax()]
    if units is Units.price:
        values = values.div(_last_closes(rows, file), axis=0) - 1
        values = values.mask(values.abs() < ROUNDING, 0)
    elif units is Units.percent:
        values = values / 100
    elif units is None and _size(rows.y_pred) > 2 * max(_size(rows.y), _size(panel.y[panel.rows])):
        is_price = (rows.y_pred / rows.close_t).between(0.5, 50).mean() > 0.9
        looks = "a price: pass --units price" if is_price else likely_kind(rows.y_pred)
        otherwise = (
            "a percentage or a signal: pass --units percent, simple or log, --horizon, or --kind signal"
        )
        size = f"{largest.ticker}'s log returns are about {_size(rows.y):.2g} in size"
        raise refusal(file, largest, f"is no return, as {size}. It looks like {looks or otherwise}.")
    if units not in (None, Units.log):
        if (ruined := (values <= -1).any(axis=1)).any():
            raise refusal(
                file, rows[ruined].iloc[0], "or its interval means a price of 0 or less. Check --units."
            )
        values = np.log1p(values)
    if values.y_pred.abs().max() > 100:
        raise refusal(file, largest, "is too large for a return. Check --units.")
    return rows.assign(**values)


def as_calls(rows: pd.DataFrame, kind: Kind, file: str) -> pd.DataFrame:
    """One model's signals or positions in one ticker, in time order. A signal above its past mean says up."""
    values = rows.y_pred
    if kind is Kind.signal:
        values = _against_its_past(values)
    elif values.abs().max() > 1:
        raise refusal(
            file,
            rows.loc[values.abs().idxmax()],
            "is no position from -1 to 1. Scale it, or pass --kind signal.",
        )
    return rows.assign(y_pred=NOMINAL_RETURN * values, y_lower=np.nan, y_upper=np.nan)


def as_variances(rows: pd.DataFrame, settings: ScoreSettings, usual: FloatArray) -> pd.DataFrame:
    """One model's forecasts of one ticker as daily variances, which must be of the size of the `usual` ones."""
    if (rows.y_pred <= 0).any():
        raise refusal(settings.file, rows[rows.y_pred <= 0].iloc[0], "is no volatility, which is above 0.")
    readings = {units: rows.y_pred**power / scale for units, (power, scale) in VOLATILITIES.items()}
    gaps = {units: abs(np.log(np.median(values / usual))) for units, values in readings.items()}
    units, likely = settings.units or Units.daily, min(gaps, key=gaps.__getitem__)
    # Whoever names the units is believed, unless they are far out.
    if gaps[units] > np.log(25 if settings.units else 4):
        remedy = f"It looks like --units {likely}" if gaps[likely] < np.log(4) else "Check --units"
        raise refusal(
            settings.file,
            rows.iloc[0],
            f"is no volatility in the units `{units}`, as {rows.ticker.iloc[0]}'s daily returns have a standard "
            f"deviation of about {np.sqrt(np.median(usual)):.2g}. {remedy}. Give that of a day, whatever the horizon.",
        )
    return rows.assign(y_pred=readings[units])


def calls_of(y_pred: FloatArray, keys: pd.DataFrame, settings: ScoreSettings) -> FloatArray:
    """Where each of many variants, days x variants, says up. `keys` has the closes of those days."""
    if settings.kind is Kind.signal:
        y_pred = _against_its_past(pd.DataFrame(y_pred)).to_numpy()
    elif settings.units is Units.price:
        typical = keys.assign(y_pred=np.nanmedian(y_pred, axis=1))
        y_pred = y_pred / _last_closes(typical, settings.file).to_numpy()[:, None] - 1 - ROUNDING
    return (y_pred > 0).astype(float)


def _against_its_past(values: Any) -> Any:
    """Of a series, or of each column of a frame."""
    spread = values.expanding().std()
    return ((values - values.expanding().mean()) / spread.where(spread > 0)).fillna(0)


def likely_kind(y_pred: pd.Series) -> str | None:
    """What forecasts that are no returns seem to be, and how to score them."""
    if y_pred.nunique() > 1 and y_pred.isin([-1, 0, 1]).all():
        return "a position: pass --kind position"
    if y_pred.nunique() > 1 and (y_pred > 0).all():
        return (
            "a rank, a probability or a volatility. For one that is higher before a rise, pass --kind signal; "
            "for a volatility, --kind volatility"
        )
    return None


def _last_closes(rows: pd.DataFrame, file: str) -> pd.Series:
    """The forecasts may be of adjusted prices, of those in the price file, or of those that were traded."""
    gaps = {
        base: np.log(rows.y_pred.clip(lower=1e-12) / rows[base]) for base in BASES if rows[base].notna().all()
    }
    base = min(gaps, key=lambda name: gaps[name].abs().mean())
    offset, usual_move = gaps[base].abs().median(), _size(rows.y)
    # Dividends and splits put a gap between two bases that hardly moves from day to day.
    is_steady = offset > usual_move / 2 and gaps[base].diff().abs().median() < offset / 4
    if is_steady or offset > max(0.25, 5 * rows.y.abs().median()):
        worst = rows.loc[gaps[base].abs().idxmax()]
        raise refusal(
            file,
            worst,
            f"is far from the last close, {worst[base]:g}, as most are. They may be adjusted for other dividends or "
            "splits than the loaded prices. Load the prices that they were made from, or give returns.",
        )
    return rows[base]


def refusal(file: str, row: pd.Series, problem: str) -> InputError:
    return InputError(f"{file}, line {row.line}: y_pred {row.y_pred:g} {problem}")


def _size(values: FloatArray | pd.Series) -> float:
    return float(np.hypot.reduce(np.asarray(values), initial=0) / np.sqrt(len(values)))
