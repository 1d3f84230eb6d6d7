"""Simulated runs, written straight into the results tables."""

import json
from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.ml.simulation import Market, simulate_path
from foldhouse.warehouse.db import arrow
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import Connection

BASELINES = ("zero", "historical_mean")
FOLD_ROWS = 252


def append(connection: Connection, table: str, rows: pd.DataFrame) -> None:
    arrow.append(connection, table, pa.Table.from_pandas(rows, preserve_index=False))


def outcomes(ticker: str, days: int, horizon: int = 1, seed: int = 0) -> pd.DataFrame:
    """`days` test rows, after a training window whose fold_id is -1."""
    rng = np.random.default_rng([seed, *ticker.encode()])
    rows = FOLD_ROWS + days
    level = np.cumsum(simulate_path(Market(), rows + horizon, rng).returns)
    dates = pd.date_range("2010-01-01", periods=rows + horizon)
    y = pd.Series(level[horizon:] - level[:-horizon])
    return pd.DataFrame(
        {
            "ticker": ticker,
            "horizon": horizon,
            "fold_id": np.arange(rows) // FOLD_ROWS - 1,
            "feature_date": dates[:rows],
            "target_date": dates[horizon:],
            "close_t": 100 * np.exp(level[:rows]),
            "y_true": y,
            "y_overnight": np.diff(level)[:rows] / 4 + rng.normal(0, 0.005, rows),
            "benchmark": y.expanding().mean().shift(horizon),
        }
    )


def noise_forecasts(rows: pd.DataFrame, models: Sequence[str], seed: int = 0) -> pd.DataFrame:
    """Forecasts with no skill for the test rows of `outcomes`. The model `logistic` gives probabilities."""
    rng = np.random.default_rng(seed)
    test = rows[rows.fold_id >= 0].assign(seed=seed, fold_offset=0, scored=True)
    frames = []
    for model in models:
        noise = test.benchmark + rng.normal(0, 0.002 * test.horizon)
        y_pred = {"zero": 0.0, "historical_mean": test.benchmark}.get(model, noise)
        p_up = (0.5 + 10 * noise).clip(0, 1).round(2) if model == "logistic" else np.nan
        frames.append(
            test.assign(model=model, y_pred=y_pred, p_up=p_up, y_lower=y_pred - 0.03, y_upper=y_pred + 0.03)
        )
    return pd.concat(frames).sort_values(["ticker", "horizon"], kind="stable", ignore_index=True)


def store_run(
    connection: Connection, run_id: str, predictions: pd.DataFrame, leaky: bool = False, **settings: object
) -> None:
    run = {"run_id": run_id, "study": "daily", "status": "finished", "preset": "standard", "versions": "{}"}
    labels = {"leaky": leaky, "simulated": True, "survivor_biased": True, "settings": json.dumps(settings)}
    start = {"seed": predictions.seed.min(), "started_at": pd.Timestamp.now("UTC")}
    append(connection, "results.runs", pd.DataFrame([run | labels | start]))
    models = predictions[["model"]].drop_duplicates().assign(run_id=run_id, configuration=pd.col("model"))
    append(connection, "results.models", models.assign(is_baseline=models.model.isin(BASELINES)))
    insert_rows(connection, "results.predictions", run_id, predictions)


def store_folds(connection: Connection, run_id: str, rows: pd.DataFrame) -> None:
    """The outcomes and expanding folds behind a run."""
    stored = rows.drop(columns=["fold_id", "benchmark"]).rename(columns={"y_true": "y"})
    insert_rows(connection, "results.outcomes", run_id, stored)
    windows = rows[rows.fold_id >= 0].groupby(["ticker", "horizon", "fold_id"]).feature_date
    folds = windows.agg(test_start="min", test_end="max", n_test="size").reset_index()
    train = {
        "train_start": rows.feature_date.min(),
        "train_end": folds.test_start - pd.to_timedelta(folds.horizon, "D"),
        "train_target_end": folds.test_start,
        "n_purged": folds.horizon - 1,
        "n_train": FOLD_ROWS * (folds.fold_id + 1) - folds.horizon + 1,
    }
    append(connection, "results.folds", folds.assign(run_id=run_id, fold_offset=0, **train))
