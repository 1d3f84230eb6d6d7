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
    is_missing = ~np.isfinite(values)
    # NaN would turn off NumPy's vectorised sort.
    order, rising = _sorted(np.where(is_missing, np.inf, values))
    size = values.shape[1]
    places = np.arange(1, size, dtype=np.int32)
    twice_middles = np.tile(np.arange(1, 2 * size, 2, dtype=np.int32), (len(values), 1))
    differs = rising[:, 1:] != rising[:, :-1]
    present = np.maximum(size - is_missing.sum(axis=1, keepdims=True), 1)
    # A tie runs from the last change of value to the next. Most columns have none but their missing values.
    if len(tied := np.flatnonzero((~differs & (places < present)).any(axis=1))):
        ends = np.zeros((len(tied), size), np.int32)
        np.maximum.accumulate(differs[tied] * places, axis=1, out=ends[:, 1:])
        ends[:, :-1] -= np.maximum.accumulate(differs[tied, ::-1] * places, axis=1)[:, ::-1]
        twice_middles[tied] = ends + size
    centred = np.empty(values.shape, np.int16)
    shares = twice_middles.astype(np.float32) / (2 * present).astype(np.float32)
    centred.ravel()[order] = np.rint((np.minimum(shares, 1) - 0.5) * SCALE)
    return np.where(is_missing, 0, centred)


def _sorted(values: NDArray[np.floating]) -> tuple[NDArray[np.int64], NDArray[np.number]]:
    """Each row's positions in the flattened array from its lowest value up, and numbers that tie where those do."""
    positions = np.arange(values.size).reshape(values.shape)
    if values.dtype != np.float32:
        order = values.argsort(axis=1) + positions[:, :1]
        return order, values.take(order)
    # As integers with their positions in the lower half, they sort several times as fast as by argsort.
    bits = (values + np.float32(0)).view(np.int32)  # no -0
    keys = (bits ^ (bits >> 31 & 0x7FFFFFFF)).astype(np.int64) << 32 | positions
    keys.sort(axis=1)
    return keys & 0xFFFFFFFF, keys >> 32
