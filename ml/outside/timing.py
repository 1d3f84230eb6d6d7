"""Did forecasts made elsewhere see their outcome?

A rule that is dated on the day it was made changes in step with that day's bar. An honest forecast's change says
little about a bar that is still to come, even if it has an edge. So the test is on each forecast's news, the part
that earlier forecasts and earlier bars do not explain.
"""

import numpy as np
import pandas as pd
from scipy import stats

from foldhouse.ml.core.sample import FloatArray, IntArray

LEVEL = 1e-5  # of each test; a file may hold thousands of series
BLOCK_ROWS, ROWS_A_CONTROL = 252, 5
FORECAST_LAGS, SHAPE_LAGS = (1, 2, 3), (0, 1)
RETURN_LAGS = (
    0,
    1,
    2,
    3,
    4,
    9,
    13,
    19,
    20,
    49,
)  # the usual windows' ends, where a return drops out of a rule
# The shares of the news that the bar's return, and the rest of its shape, may explain.
MOST_BY_RETURN, MOST_BY_SHAPE = 0.25, 0.05
MOST_IN_STEP = 0.5
SHAPE = ["size", "range", "close_in_range", "gap", "volume"]


def saw_outcome(y_pred: FloatArray, made: IntArray, days: pd.DataFrame, horizon: int) -> str | None:
    """The sign of a leak in words, if there is one. `made` has the position in `days` of each forecast's last close."""
    returns, shape = days["log_return"].to_numpy(), days[SHAPE].fillna(0).to_numpy(float)
    outcome = days["y"].to_numpy()[made]
    unknown = {"on its target_date": returns[made + horizon]}
    if horizon > 1:
        unknown |= {"on the first day of its period": returns[made + 1], "over its period": outcome}
    for when, later in unknown.items():
        if (correlation := _in_step(y_pred, later)) is not None:
            return f"each change in it has a rank correlation of {correlation:.2f} with the return {when}"
    known = _known(y_pred, made, returns, shape)
    moves = np.column_stack(list(unknown.values()))
    for tells, controls, most, what in (
        (moves, known, MOST_BY_RETURN, "the return that it forecasts"),
        (
            shape[made + horizon],
            np.hstack([known, moves]),
            MOST_BY_SHAPE,
            "the range and volume of its target_date",
        ),
    ):
        share, p = _explained(y_pred, tells, controls)
        if share > most and p < LEVEL:
            return f"{share:.0%} of what is new in it each day is explained by {what}"
    return None


def saw_volatility(variances: FloatArray, made: IntArray, days: pd.DataFrame, horizon: int) -> str | None:
    """`saw_outcome` for forecasts of variance. An honest one does foretell a little of a bar's size and range."""
    sizes, shape = days["log_return"].abs().to_numpy(), days[SHAPE].fillna(0).to_numpy(float)
    y_pred, unknown = np.log(variances), sorted({1, horizon})
    for ahead in unknown:
        if (correlation := _in_step(y_pred, sizes[made + ahead])) is not None:
            return (
                f"each change in it has a rank correlation of {correlation:.2f} with the size of a later move"
            )
    later = np.column_stack([shape[made + ahead] for ahead in unknown])
    share, p = _explained(y_pred, later, _known(y_pred, made, sizes, shape))
    if share > MOST_BY_RETURN and p < LEVEL:
        return f"{share:.0%} of what is new in it each day is explained by the bars that it forecasts"
    return None


def _known(y_pred: FloatArray, made: IntArray, returns: FloatArray, shape: FloatArray) -> FloatArray:
    """What an honest forecast may follow: as many columns as the rows can bear."""
    columns = [
        *(_back(y_pred, np.arange(len(made)), lag) for lag in FORECAST_LAGS),
        *(_back(returns, made, lag) for lag in RETURN_LAGS),
        *(_back(shape, made, lag) for lag in SHAPE_LAGS),
    ]
    return np.column_stack(columns)[:, : min(len(made), BLOCK_ROWS) // ROWS_A_CONTROL]


def shift_warning(y_pred: FloatArray, made: IntArray, days: pd.DataFrame, horizon: int) -> str | None:
    """Say so if forecasts follow the day before their period, or the day after it, more than the period itself."""
    returns = np.append(days["log_return"], np.full(horizon + 1, np.nan))
    own, before, after = (
        _correlation(y_pred, other)
        for other in (days["y"].to_numpy()[made], returns[made], returns[made + horizon + 1])
    )
    luck = 4 / np.sqrt(len(made))
    if after > max(own, luck):
        return (
            f"they track the day after target_date (correlation {after:.2f}). "
            "If the dates are the days on which they were made, pass --dated made"
        )
    # Honest models lean on the latest return, so this side needs more than significance.
    if before > max(own, luck, 0.4):
        return (
            f"they track the return that was already known (correlation {before:.2f}). "
            "The dates may be a day late, or the model only repeats the last move"
        )
    return None


def _in_step(y_pred: FloatArray, later: FloatArray) -> float | None:
    """Only on the days when the forecast changes, which for a position are few."""
    change = np.diff(y_pred)
    change, later = change[change != 0], later[1:][change != 0]
    if len(change) < 8 or not np.ptp(change) or not np.ptp(later):
        return None
    test = stats.spearmanr(change, later)
    return float(test.statistic) if abs(test.statistic) > MOST_IN_STEP and test.pvalue < LEVEL else None


def _explained(values: FloatArray, tells: FloatArray, controls: FloatArray) -> tuple[float, float]:
    """The adjusted partial R2 of `tells`, and its p-value. Each year has its own fit, as a refitted model does.

    Ranks keep a few wild days from deciding it.
    """
    before = after = 0.0
    free_before = free_after = 0
    for rows in np.array_split(np.arange(len(values)), max(1, len(values) // BLOCK_ROWS)):
        design = np.column_stack([np.ones(len(rows)), controls[rows]])
        both = np.column_stack([values[rows], tells[rows]])
        fit, _, rank, _ = np.linalg.lstsq(design, both)
        left = both - design @ fit
        has_news = np.linalg.norm(left, axis=0) > 1e-9 * np.linalg.norm(both, axis=0)
        if not has_news[0] or not has_news[1:].any() or len(rows) <= rank + has_news.sum():
            continue
        ranked = stats.rankdata(left[:, has_news], axis=0) / (len(rows) + 1) - 0.5
        news, surprises = ranked[:, 0], ranked[:, 1:]
        before += news @ news
        after += np.sum((news - surprises @ np.linalg.lstsq(surprises, news)[0]) ** 2)
        free_before += len(rows) - int(rank)
        free_after += len(rows) - int(rank) - surprises.shape[1]
    if not free_after:
        return 0.0, 1.0
    noise, used = max(after, 1e-12) / free_after, free_before - free_after
    return 1 - noise / (before / free_before), float(
        stats.f.sf((before - after) / used / noise, used, free_after)
    )


def _back(values: FloatArray, at: IntArray, lag: int) -> FloatArray:
    """Zero before the first."""
    return (values[np.maximum(at - lag, 0)].T * (at >= lag)).T


def _correlation(a: FloatArray, b: FloatArray) -> float:
    a, b = a[np.isfinite(b)], b[np.isfinite(b)]
    return float(np.corrcoef(a, b)[0, 1]) if len(a) > 2 and np.ptp(a) and np.ptp(b) else 0.0
