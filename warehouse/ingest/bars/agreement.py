"""Refuse bars that would change a ticker's stored history a great deal, as another company's would.

A split or a dividend moves every price by one factor and leaves the returns alone, so returns are compared.
"""

import numpy as np

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.bars.seams import CLOSE, HIGH, LOW, OPEN, ROUGH, Bars, Floats

# Two vendors' returns for one security differ by less than this, rounding apart.
NOISE = 3e-4
# More than both of these many days, each with a return that moves by over LARGE, is a great deal.
LARGE, MANY_DAYS, MANY_SHARE = 0.01, 5, 0.05
ENOUGH_DAYS = 15
# One shared day is another company's if its close is this far off, or its open.
FAR_CLOSE, FAR_OPEN = 0.2, 0.02
WAY_OUT = "Check the file and its ticker. To put these bars in place of all the stored ones, pass --replace."


def require_agreement(old: Bars, new: Bars) -> None:
    at = np.searchsorted(old.days, new.days).clip(max=len(old) - 1)
    shared = (old.days[at] == new.days) & (old.values[CLOSE, at] > 0) & (new.values[CLOSE] > 0)
    if np.array_equal(old.values[CLOSE, at[shared]], new.values[CLOSE, shared]):
        return
    before, after = old[at[shared]], new[shared]
    level = np.log(after.values[CLOSE] / before.values[CLOSE])
    rounding = _rounding(before.values[CLOSE]) + _rounding(after.values[CLOSE])
    with np.errstate(all="ignore"):
        within = np.log(after.values[:CLOSE] / before.values[:CLOSE])
    has_range = after.values[HIGH] > after.values[LOW]  # a fund's four prices are one
    is_rescaled = (has_range & (abs(within - level) < NOISE + 2 * rounding).all(axis=0)).mean() >= 0.5
    is_elsewhere = np.median(abs(level)) > ROUGH and not is_rescaled
    if len(level) == 1:
        is_far = abs(level[0]) > FAR_CLOSE or abs(within[OPEN, 0]) > FAR_OPEN
        if is_elsewhere and is_far and not _mends_a_tick(old, before, after):
            raise InputError(f"its only shared day differs ({_closes(before, after, 0)}). {WAY_OUT}")
        return
    gaps = np.stack([abs(a - b) for a in _returns(before) for b in _returns(after)]).min(axis=0)
    gaps -= rounding[1:] + rounding[:-1]
    # Over a few days two companies may well move alike, so only many days allow for a noisy vendor.
    differs = gaps > max(NOISE, np.median(abs(_returns(before)[0])) / 4 if len(gaps) >= ENOUGH_DAYS else 0)
    if not (is_elsewhere and differs.mean() >= 0.5):
        differs = gaps > LARGE
        if differs.sum() <= max(MANY_DAYS, MANY_SHARE * len(gaps)):
            return
    raise InputError(
        f"its returns disagree with the stored ones on {differs.sum():,} of {len(gaps):,} shared days, so its "
        f"closes differ by no steady factor ({_closes(before, after, int(differs.argmax()) + 1)}). {WAY_OUT}"
    )


def _returns(bars: Bars) -> list[Floats]:
    """A file with one close does not say whether that is adjusted, so either may match."""
    return [np.diff(np.log(bars.values[CLOSE] * factor)) for factor in (1, bars.adjustment)]


def _rounding(closes: Floats) -> Floats:
    """The most that each close may be off, as a share of it."""
    steps = (10.0**-digits for digits in range(9))
    step = next(
        (s for s in steps if (abs(closes / s - np.round(closes / s)) < 1e-3).all() and s <= closes.min()), 0
    )
    return step / 2 / closes


def _mends_a_tick(old: Bars, before: Bars, after: Bars) -> bool:
    """The same open, or a close that lies nearer the other stored days' than the one it replaces."""
    others = old[(old.values[CLOSE] > 0) & (old.days != before.days[0])]
    if not len(others) or before.values[OPEN, 0] == after.values[OPEN, 0]:
        return True
    neighbour = others.values[CLOSE, abs(others.days - before.days[0]).argmin()]
    was, now = (abs(np.log(bars.values[CLOSE, 0] / neighbour)) for bars in (before, after))
    return bool(now < was)


def _closes(before: Bars, after: Bars, row: int) -> str:
    return f"{after.values[CLOSE, row]:g} against {before.values[CLOSE, row]:g} on {after.days[row]}"
