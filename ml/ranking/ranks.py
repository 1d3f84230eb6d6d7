"""Values as centred ranks among the stocks of one date."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ranks = NDArray[np.int16]
# A rank runs from -0.5 to 0.5, and is kept in two bytes as a multiple of 1 / SCALE.
SCALE = 65_000


def centred_ranks(values: NDArray[np.floating], groups: NDArray[np.generic]) -> Ranks:
    """`values` is columns x rows, and the rows of a group stand together. The result is rows x columns.

    Ties share a rank, and a missing value is the middle.
    """
    ranks = np.empty(values.shape[::-1], np.int16)
    for start, stop in spans(groups):
        ranks[start:stop] = _of_one_group(values[:, start:stop]).T
    return ranks


def spans(groups: NDArray[np.generic]) -> list[tuple[int, int]]:
    """Where each run of equal values starts and stops."""
    changes = np.flatnonzero(groups[1:] != groups[:-1]) + 1
    return list(pairwise([0, *changes.tolist(), len(groups)])) if len(groups) else []


def as_fractions(ranks: Ranks) -> NDArray[np.float32]:
    return np.multiply(ranks, np.float32(1 / SCALE), dtype=np.float32)


def _of_one_group(values: NDArray[np.floating]) -> Ranks:
    """SciPy's rankdata gives the same, and takes several times as long."""
    is_missing = np.isnan(values)
    filled = np.where(is_missing, np.inf, values)  # NaN would turn off NumPy's vectorised sort
    columns, size = values.shape
    order = (filled.argsort(axis=1) + size * np.arange(columns)[:, None]).ravel()
    rising = filled.ravel()[order]
    starts_tie = np.ones(len(order), bool)
    starts_tie[1:] = rising[1:] != rising[:-1]
    starts_tie[::size] = True
    starts = np.flatnonzero(starts_tie)
    lengths = np.diff(starts, append=len(order))
    middles = np.empty(len(order), np.float32)
    middles[order] = np.repeat(starts + lengths / 2, lengths) - np.repeat(size * np.arange(columns), size)
    present = np.maximum(size - is_missing.sum(axis=1, keepdims=True), 1).astype(np.float32)
    centred = np.rint((middles.reshape(values.shape) / present - 0.5) * SCALE)
    return np.where(is_missing, 0, centred).astype(np.int16)
