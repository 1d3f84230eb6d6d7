"""The tests that need resampling. Arrays in, numbers out."""

from dataclasses import dataclass

import numpy as np
from scipy import stats

from foldhouse.ml.sample import FloatArray

DRAWS = 999
LEVEL = 0.05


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
    hits = (draws >= stats.norm.isf(LEVEL)).sum(axis=1)
    at_least = (hits[:, None] >= np.arange(block_sums.shape[1] + 1)).sum(axis=0)
    return CorrelatedNull((1 + at_least) / (1 + DRAWS), draws.max(axis=1, initial=-np.inf))


def confidence_set_p(losses: FloatArray, seed: int) -> FloatArray:
    """Each model's p-value in the model confidence set (Hansen, Lunde and Nason, 2011), from days x models."""
    from arch.bootstrap import MCS

    # Two models with the same losses have no variance between them, and share one answer.
    _, first, copies = np.unique(
        np.round(losses / losses.mean(), 9), axis=1, return_index=True, return_inverse=True
    )
    if len(first) == 1:
        return np.ones(losses.shape[1])
    sums, block_size = _summed(losses[:, first])
    test = MCS(sums, size=LEVEL, reps=DRAWS, block_size=block_size, seed=seed)
    test.compute()
    return test.pvalues["Pvalue"].sort_index().to_numpy()[copies]


def superior_ability_p(benchmark_losses: FloatArray, losses: FloatArray, seed: int) -> float | None:
    """Hansen's (2005) p-value for the null that no column of `losses` beats the benchmark."""
    from arch.bootstrap import SPA

    rivals = losses[:, ~np.isclose(losses, benchmark_losses[:, None], rtol=1e-9, atol=0).all(axis=0)]
    if not rivals.size:
        return None
    sums, block_size = _summed(np.column_stack([benchmark_losses, rivals]))
    test = SPA(sums[:, 0], sums[:, 1:], block_size=block_size, reps=DRAWS, seed=seed)
    test.compute()
    return float(test.pvalues["consistent"])


def _summed(losses: FloatArray) -> tuple[FloatArray, int]:
    """A few hundred sums of adjacent days, which resample much faster, and how many make a bootstrap block."""
    days = max(1, len(losses) // 250)
    sums = np.add.reduceat(losses, np.arange(0, len(losses), days))
    return sums, int(np.ceil(len(losses) ** (1 / 3) / days))
