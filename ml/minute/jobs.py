"""The unit of work that a worker gets: one model on one fold of a file of frozen rows."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pyarrow.parquet as pq
from threadpoolctl import threadpool_limits

from foldhouse.ml.core.cache import digest
from foldhouse.ml.core.jobs import Job
from foldhouse.ml.minute.models import MODELS, Calls, Options, Problem
from foldhouse.ml.minute.sample import MinuteFold, MinuteSample
from foldhouse.settings.minute import NETWORKS

NOT_FEATURES = ("ticker", "starts_at", "date", "minutes_after_open", "y", "y_delayed")


@dataclass(frozen=True)
class MinuteJob(Job):
    rows: Path
    model: str
    fold: MinuteFold
    options: Options

    @property
    def cost(self) -> float:
        return 60 if self.model in NETWORKS and not self.options.small else 0

    @property
    def takes_gpu(self) -> bool:
        return self.model in NETWORKS and self.options.device != "cpu"

    @property
    def key(self) -> str:
        return digest(self.rows.parent.name, self.model, self.fold, self.options)

    def run(self) -> Calls:
        """On one thread, so that results do not depend on --jobs."""
        import sklearn.linear_model  # noqa: F401  A library's thread pool must exist before it can be limited.
        import xgboost  # noqa: F401

        with threadpool_limits(1):
            return MODELS[self.model](Problem.of(read_features(self.rows), self.fold, self.options))


def read_features(rows: Path) -> MinuteSample:
    return read_sample(rows, [name for name in pq.read_schema(rows).names if name not in NOT_FEATURES])


def read_sample(rows: Path, features: list[str]) -> MinuteSample:
    """Read a batch at a time, so that the features are in memory once."""
    with pq.ParquetFile(rows, read_dictionary=["ticker"]) as file:
        history, filled = np.empty((file.metadata.num_rows, len(features)), np.float32), 0
        for batch in file.iter_batches(columns=features) if features else ():
            history[filled : filled + len(batch)] = batch.to_tensor()
            filled += len(batch)
        bars = file.read(["ticker", "starts_at", "date", "log_return", "y"])
    return MinuteSample.of_bars(
        history,
        returns=bars["log_return"].to_numpy(),
        ticker=bars["ticker"].combine_chunks().indices.to_numpy().astype(np.int64),
        start=bars["starts_at"].to_numpy(),
        day=bars["date"].to_numpy(),
        y=bars["y"].to_numpy(),
    )
