"""Finished folds on disk, each named by a hash of everything that shaped it."""

import hashlib
import os
import pickle
import tempfile
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import numpy as np

from foldhouse.ml.sample import FloatArray

LIBRARIES = ("numpy", "scipy", "scikit-learn", "xgboost", "xgboost-cpu", "torch", "optuna")


def digest(*parts: object) -> str:
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(
            np.ascontiguousarray(part).data if isinstance(part, np.ndarray) else repr(part).encode()
        )
        hasher.update(b"|")
    return hasher.hexdigest()[:32]


def prefix_digests(table: FloatArray, last_rows: Iterable[int]) -> dict[int, str]:
    """A hash of the table up to each of `last_rows`, all from one pass over it."""
    hasher, digests, done = hashlib.sha256(repr(table.shape[1:]).encode()), {}, 0
    for last in sorted(set(last_rows)):
        hasher.update(np.ascontiguousarray(table[done : last + 1]).data)
        digests[last], done = hasher.hexdigest(), last + 1
    return digests


@cache
def code_version() -> str:
    """A change to any model's code or library makes every fold stale."""
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.rglob("*.py"))]
    return digest(
        sources, sorted({(name, d.version) for name in LIBRARIES for d in distributions(name=name)})
    )


class FoldCache:
    """With no folder, nothing is kept."""

    def __init__(self, folder: Path | None = None) -> None:
        self.folder = folder

    def get(self, key: str) -> Any:
        if self.folder is None:
            return None
        path = self._path(self.folder, key)
        try:
            os.utime(path)  # `prune` removes what nothing has used for a while
            return pickle.loads(path.read_bytes())
        except (FileNotFoundError, EOFError, pickle.UnpicklingError):
            return None

    def put(self, key: str, value: object) -> None:
        if self.folder is None:
            return
        path = self._path(self.folder, key)
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as partial:
            pickle.dump(value, partial)
        Path(partial.name).replace(path)

    @staticmethod
    def _path(folder: Path, key: str) -> Path:
        return folder / code_version()[:12] / key[:2] / key
