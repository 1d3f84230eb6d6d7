"""Weekly, monthly and longer bars. Most vendors date one on its first day, and its close is that of its last."""

import numpy as np
from numpy.typing import NDArray

from foldhouse.warehouse.calendars import END_OF_DAY_ANYWHERE, Days

DAY = np.timedelta64(1, "D")
# The fewest and most days between two bars, holidays allowed for, by the months that a bar lasts. 0 is a week.
STEPS = {0: (5, 9), 1: (25, 36), 3: (86, 97), 6: (177, 189), 12: (360, 371)}
LEAST_STEPS = 3
FRIDAY = 4


def last_days(days: Days) -> Days:
    """The last day that each bar may cover. For a daily bar, and one dated at its period's end, that is its own."""
    steps = np.diff(days).astype(int)
    if (steps >= STEPS[0][0]).sum() < LEAST_STEPS:
        return days
    ends = days.copy()
    for months, (fewest, most) in STEPS.items():
        if len(rows := _in_a_run((steps >= fewest) & (steps <= most))):
            ends[rows] = _month_ends(days[rows], months) if months else _week_ends(days[rows])
    return np.minimum(ends, np.append(days[1:] - DAY, ends[-1]))


def known_later(known_at: Days, days: Days, ends: Days) -> Days:
    return np.where(ends > days, ends + END_OF_DAY_ANYWHERE, known_at)


def _in_a_run(fits: NDArray[np.bool_]) -> NDArray[np.intp]:
    """The bars on either side of LEAST_STEPS fitting steps in a row; all, if most steps fit."""
    if fits.sum() >= LEAST_STEPS and fits.mean() > 0.8:
        return np.arange(len(fits) + 1)
    starts = np.flatnonzero(np.convolve(fits, np.ones(LEAST_STEPS, int), "valid") == LEAST_STEPS)
    return np.unique(starts[:, None] + np.arange(LEAST_STEPS + 1))


def _week_ends(days: Days) -> Days:
    weekdays = (days.astype(int) + 3) % 7  # 0 is Monday
    usual = int(np.bincount(weekdays).argmax())
    if usual == FRIDAY:
        return days
    return np.asarray(days + (usual - 1 - weekdays) % 7 * DAY)


def _month_ends(days: Days, months: int) -> Days:
    month = days.astype("datetime64[M]")
    usual = int(np.median((days - month).astype(int)))
    if usual >= 24:
        return days
    # The first trading day stands for the first of the month.
    following = month + np.timedelta64(months, "M")
    return np.asarray(following.astype("datetime64[D]") + (usual if usual > 4 else 0) * DAY - DAY)
