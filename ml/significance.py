"""The tests that need resampling. Arrays in, numbers out."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft, special

from foldhouse.ml.core.sample import FloatArray

DRAWS = 999
LEVEL = 0.05
TINY = np.finfo(float).eps


@dataclass(frozen=True)
class CorrelatedNull:
    hits_tail: FloatArray  # the chance of at least 0, 1, 2, ... tickers significant at LEVEL
    max_t_draws: FloatArray


def correlated_null(block_sums: FloatArray, seed: int) -> CorrelatedNull:
    """What tests on many tickers show when none has skill but their luck is shared.

    `block_sums` is blocks of days x tickers: what each block adds to each ticker's statistic, NaN where the
    ticker has no days. Weighting whole blocks at random (a wild block bootstrap) keeps the correlation between
    tickers, at a cost that is linear in their number.
    """
    centred = np.nan_to_num(block_sums - np.nanmean(block_sums, axis=0))
    sizes = np.linalg.norm(centred, axis=0)
    loadings = centred[:, sizes > 0] / sizes[sizes > 0]
    draws = np.random.default_rng(seed).standard_normal((DRAWS, len(loadings))) @ loadings
    hits = (draws >= -special.ndtri(LEVEL)).sum(axis=1)
    at_least = (hits[:, None] >= np.arange(block_sums.shape[1] + 1)).sum(axis=0)
    # SQL adds up the blocks in no fixed order, and the same run should store the same digits.
    return CorrelatedNull((1 + at_least) / (1 + DRAWS), draws.max(axis=1, initial=-np.inf).round(6))


def confidence_set_p(losses: FloatArray, seed: int) -> FloatArray:
    """Each model's p-value in the model confidence set (Hansen, Lunde and Nason, 2011), from days x models.

    By the range statistic: the model that trails another by the most standard errors goes, until one is left.
    """
    # Two models with the same losses have no variance between them, and share one answer.
    columns = [column.tobytes() for column in np.round(losses / losses.mean(), 9).T]
    first, copies = np.unique([columns.index(column) for column in columns], return_inverse=True)
    if len(first) == 1:
        return np.ones(losses.shape[1])
    sums, block_size = _summed(losses[:, first])
    means = sums.mean(axis=0)
    errors = sums.T.take(_resamples(len(sums), block_size, seed), axis=1).mean(axis=2) - means[:, None]
    gap_errors = errors[:, None] - errors
    scale = np.sqrt(np.mean(gap_errors**2, axis=2) + np.eye(len(means)))
    gaps, by_chance = (means[:, None] - means) / scale, gap_errors / scale[..., None]
    p_values, left, p = np.ones(len(means)), list(range(len(means))), 0.0
    while len(left) > 1:
        pairs = np.ix_(left, left)
        p = max(p, np.mean(by_chance[pairs].max(axis=(0, 1)) > gaps[pairs].max()))
        p_values[left.pop(gaps[pairs].max(axis=1).argmax())] = p
    return p_values[copies]


def superior_ability_p(
    benchmark_losses: FloatArray, losses: FloatArray, seed: int, block_size: int | None = None
) -> float | None:
    """Hansen's (2005) consistent p-value for the null that no column of `losses` beats the benchmark.

    `block_size` is the mean number of sums of adjacent days that the bootstrap keeps together.
    """
    rivals = losses[:, ~np.isclose(losses, benchmark_losses[:, None], rtol=1e-9, atol=0).all(axis=0)]
    if not rivals.size:
        return None
    sums, usual_size = _summed(benchmark_losses[:, None] - rivals)
    block_size = block_size or usual_size
    means, own_errors = _resampled(sums, block_size, seed)
    gains, errors = sums.mean(axis=0)[:, None], _standard_error(sums.T, block_size)[:, None].clip(TINY)
    # A model that is clearly worse keeps its deficit under the null, so that it cannot hide a better one.
    centres = np.where(gains / errors >= -np.sqrt(2 * np.log(np.log(len(sums)))), gains, 0)
    # Each draw has its own standard error, unless it missed every day on which the model differs.
    own_errors = np.where(own_errors**2 > TINY * errors**2, own_errors, errors)
    by_chance = (means - centres) / own_errors
    return float(np.mean(by_chance.max(axis=0) > np.max(gains / errors)))


def _resampled(sums: FloatArray, block_size: int, seed: int) -> tuple[FloatArray, FloatArray]:
    """The mean of each column in each draw, and its standard error, as columns x DRAWS."""
    positions = _resamples(len(sums), block_size, seed)
    if block_size > 1:
        resampled = sums.T.take(positions, axis=1)
        return resampled.mean(axis=2), _standard_error(resampled, block_size)
    # With no blocks the order is of no account, and thousands of columns take two matrix products.
    shares = np.array([np.bincount(draw, minlength=len(sums)) for draw in positions]).T / len(sums)
    centre = sums.mean(axis=0)[:, None]
    means, squares = (sums.T - centre) @ shares, (sums.T - centre) ** 2 @ shares
    variances = np.where(squares - means**2 > 1e-12 * squares, squares - means**2, 0)
    return means + centre, np.sqrt(variances / len(sums))


@lru_cache(maxsize=32)
def _resamples(length: int, block_size: int, seed: int) -> NDArray[np.intp]:
    """DRAWS x length positions of Politis and Romano's (1994) stationary bootstrap. Tickers share them."""
    random, steps = np.random.default_rng(seed), np.arange(length)
    draws = [(random.integers(length, size=length), random.random(length)) for _ in range(DRAWS)]
    starts, chances = (np.array(part) for part in zip(*draws, strict=True))
    block_began = np.maximum.accumulate(np.where(chances <= 1 / block_size, steps, 0), axis=1)
    return (np.take_along_axis(starts, block_began, axis=1) + steps - block_began) % length


def _standard_error(series: FloatArray, block_size: int) -> FloatArray:
    """Of the mean along the last axis, as the stationary bootstrap would find it with endless draws."""
    length = series.shape[-1]
    lags, stays = np.arange(length), 1 - 1 / block_size
    kernel = (1 - lags / length) * stays**lags + lags / length * stays ** (length - lags)
    # The weighted autocovariances, summed by frequency. Frequency 0 is the mean; the others have a mirror image.
    weights = fft.rfft(kernel).real * np.bincount(np.minimum(lags, length - lags))
    power = np.abs(fft.rfft(series)[..., 1:]) ** 2
    return np.sqrt(np.maximum(power @ weights[1:] / length**3, 0))


def _summed(losses: FloatArray) -> tuple[FloatArray, int]:
    """A few hundred sums of adjacent days, which resample much faster, and how many make a bootstrap block."""
    days = max(1, len(losses) // 250)
    sums = np.add.reduceat(losses, np.arange(0, len(losses), days))
    return sums, int(np.ceil(len(losses) ** (1 / 3) / days))
