"""Many variants of a rule: which is best, and what a search among rules with no skill would have found."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from foldhouse.ml.core.sample import FloatArray, IntArray
from foldhouse.ml.significance import DRAWS, superior_ability_p

FEWEST_DAYS = 32
PARTS = 16  # of the test, as in Bailey, Borwein, Lopez de Prado and Zhu (2017)
SPLITS_AT_ONCE = 1000


@dataclass(frozen=True)
class Search:
    ratios: FloatArray  # each variant's mean gain over its standard deviation; NaN if it never varies
    best: int
    spa_p: float | None
    overfitting: float | None


def timing_gains(calls: FloatArray, running: IntArray, y_late: FloatArray, cost_bps: float) -> FloatArray:
    """The column `money` of timing_terms.sql, for all variants at once, from the columns of metrics.common_steps.

    `calls` is days x variants, 1 for a rise and 0 otherwise. With no skill each day's gain has a mean of 0, less costs.
    """
    ends = np.arange(1, len(calls) + 1)
    so_far = np.vstack([np.zeros(calls.shape[1]), calls.cumsum(axis=0)])
    position = (so_far[1:] - so_far[ends - running]) / running[:, None]
    span, returns = 1 / running, np.expm1(y_late)
    weight = position - so_far[1:] / ends[:, None]
    weight -= (weight * (span / span[::-1].cumsum()[::-1])[:, None]).cumsum(axis=0)
    surprise = returns - span * returns.sum() / span.sum()
    return weight * surprise[:, None] - np.abs(np.diff(position, axis=0, prepend=0)) * cost_bps / 2e4


def search(gains: FloatArray, seed: int) -> Search:
    """`gains` is days x variants. The best variant has the highest Sharpe ratio."""
    ratios = _ratio(gains.mean(axis=0), (gains**2).mean(axis=0))
    best = int(np.nan_to_num(ratios, nan=-np.inf).argmax())
    if len(gains) < FEWEST_DAYS:
        return Search(ratios, best, None, None)
    p = superior_ability_p(np.zeros(len(gains)), -gains, seed, block_size=1)
    # The observed statistic counts as one more draw, so that p is never 0.
    return Search(ratios, best, None if p is None else (1 + p * DRAWS) / (1 + DRAWS), overfitting(gains))


def overfitting(gains: FloatArray) -> float:
    """The probability of back-test overfitting, by combinatorially symmetric cross-validation.

    Over every way of halving the test, how often the best variant of one half is in the worse half of the other.
    """
    parts = np.array_split(gains, PARTS)
    days = np.array([len(part) for part in parts], float)
    sums, squares = (np.array([(part**power).sum(axis=0) for part in parts]) for power in (1, 2))
    # A half and its complement make two splits, so the first part can stay on one side.
    halves = np.array(
        [np.isin(range(PARTS), (0, *rest)) for rest in combinations(range(1, PARTS), PARTS // 2 - 1)]
    )
    in_worse_half = []
    for chosen in np.split(halves, range(SPLITS_AT_ONCE, len(halves), SPLITS_AT_ONCE)):
        one, other = (
            np.nan_to_num(_ratio(*((half / (half @ days)[:, None]) @ moment for moment in (sums, squares))))
            for half in (chosen, ~chosen)
        )
        for picked_on, tried_on in ((one, other), (other, one)):
            own = np.take_along_axis(tried_on, picked_on.argmax(axis=1)[:, None], axis=1)
            in_worse_half.append((tried_on < own).sum(axis=1) <= (tried_on > own).sum(axis=1))
    return float(np.concatenate(in_worse_half).mean())


def _ratio(mean: FloatArray, mean_square: FloatArray) -> FloatArray:
    variance = mean_square - mean**2
    return mean / np.sqrt(np.where(variance > 1e-12 * mean_square, variance, np.nan))
